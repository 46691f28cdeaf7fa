package console

import (
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/account"
	"github.com/catflap/catflap/web"
)

func deletePrivateData(v *visit, user model.User) error {
	data, err := do(v, account.CountPrivate{Name: user.Name})
	if err != nil {
		return err
	}
	f := web.FormOf(nil)
	_, ok := submit(v, f, account.DeletePrivate{Name: user.Name})
	if ok {
		return v.done("/users", "private.was_deleted", "Name", user.Name)
	}
	return v.render(web.PrivateDataPage(f, user, data))
}
