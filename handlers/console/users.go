package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/web"
)

func listUsers(v *visit) error {
	window := v.window()
	list, err := do(v, account.ListUsers{Search: v.searchText(), Limit: window.Limit, Offset: window.Offset})
	if err != nil {
		return err
	}
	return v.render(web.UsersPage(list.Users, v.paging(list.Total)))
}

func createUser(v *visit) error {
	f := web.FormOf(account.CreateUser{Role: model.Member})
	user, ok := submit(v, f, account.CreateUser{})
	if ok {
		return v.done("/users", "common.created", "Name", user.Name)
	}
	return v.render(web.NewUserPage(f))
}

func getUser(v *visit) (model.User, error) { return do(v, account.GetUser{Name: v.param("name")}) }

func editUser(v *visit, user model.User) error {
	f := web.FormOf(user)
	in := account.UpdateUser{Name: user.Name, Groups: user.Groups, Seen: v.seen(f, account.SeenOf(&user))}
	if v.decode(f, &in) {
		in.Groups = append([]string{}, in.Groups...) // The operation keeps the groups when none are given.
		_, err := do(v, in)
		if v.accept(f, err) {
			return v.done("/users", "common.saved", "Name", user.Name)
		}
	}
	return v.render(web.EditUserPage(f, user))
}

func resetPassword(v *visit, user model.User) error {
	f := web.FormOf(nil)
	if v.passwordRepeated(f) {
		_, ok := submit(v, f, account.ResetPassword{Name: user.Name})
		if ok {
			return v.done("/users", "users.password_was_reset", "Name", user.Name)
		}
	}
	return v.render(web.ResetPasswordPage(f, user))
}

func deleteUser(v *visit, user model.User) error {
	data, err := do(v, account.CountPrivate{Name: user.Name})
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	_, ok := submit(v, f, account.DeleteUser{Name: user.Name})
	if ok {
		return v.done("/users", "common.deleted", "Name", user.Name)
	}
	if len(data.Namespaces) > 0 {
		return v.render(web.DeleteOwnerPage(f, user, data))
	}
	return v.render(web.DeleteUserPage(f, user))
}
