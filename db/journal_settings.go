package db

import "github.com/catflap/catflap/db/model"

// watchOne watches a setting that stands alone. read adds it to the snapshot, unless it is not found.
func (tx *Tx) watchOne(kind model.AuditKind, namespace, id string, read func(snapshot) error) {
	tx.watch(kind, namespace+"/"+id, func() (snapshot, error) {
		s := newSnapshot(namespace)
		err := read(s)
		if model.CodeOf(err) == model.NotFound {
			return s, nil
		}
		return s, err
	})
}

func (tx *Tx) watchSpec(spec *model.ToolSpec) {
	namespace, group, name := spec.Namespace, spec.Group, spec.Name
	id := model.SpecName(group, name, 0)
	tx.watchOne(model.AuditSpec, namespace, id, func(s snapshot) error {
		latest, err := tx.ToolSpec(namespace, group, name, 0)
		if err != nil {
			return err
		}
		return s.add(id, name, &latest)
	})
}

func (tx *Tx) watchUpstream(namespace, name string) {
	tx.watchOne(model.AuditUpstream, namespace, name, func(s snapshot) error {
		u, err := tx.Upstream(namespace, name)
		if err != nil {
			return err
		}
		return s.add(name, name, &u.UpstreamDefinition, u.Credentials)
	})
}

func (tx *Tx) watchConnection(namespace, name string) {
	tx.watchOne(model.AuditConnection, namespace, name, func(s snapshot) error {
		c, err := tx.Connection(namespace, name)
		if err != nil {
			return err
		}
		return s.add(name, name, &c.ConnectionDefinition, c.SealedSecret)
	})
}

func (tx *Tx) watchService(key model.ServiceKey) {
	tx.watchOne(model.AuditService, key.Namespace, key.String(), func(s snapshot) error {
		service, err := tx.FixedService(key)
		if err != nil {
			return err
		}
		return s.add(key.Name, key.Name, &service)
	})
}

func (tx *Tx) watchNacos(namespace string) {
	const name = "Nacos"
	tx.watchOne(model.AuditNacos, namespace, name, func(s snapshot) error {
		nacos, err := tx.Nacos(namespace)
		if nacos == nil {
			return err
		}
		return s.add(name, name, nacos, nacos.Sealed, nacos.SealedURL)
	})
}

// watchModel takes the model itself, because a new one gets its id as it is saved.
func (tx *Tx) watchModel(m *model.AIModel) {
	tx.watchOne(model.AuditModel, m.Namespace, m.ID+m.Name, func(s snapshot) error {
		saved, err := tx.AIModel(m.Namespace, m.ID)
		if err != nil {
			return err
		}
		return s.add(saved.ID, saved.Name, &saved, saved.APIKey, saved.SealedURL)
	})
}

func (tx *Tx) watchSearch(namespace string) {
	const name = "search"
	tx.watchOne(model.AuditSearch, namespace, name, func(s snapshot) error {
		setting, err := tx.SearchSetting(namespace)
		if setting == nil || err != nil {
			return err
		}
		return s.add(name, name, struct {
			Model   string              `json:"model"`
			Options model.SearchOptions `json:"options"`
		}{setting.Model.Name, setting.Options})
	})
}

func (tx *Tx) watchNamespace(name string) {
	tx.watchOne(model.AuditNamespace, model.HostNamespace, name, func(s snapshot) error {
		namespace, err := tx.Namespace(name)
		if err != nil {
			return err
		}
		return s.add(name, name, &namespace)
	})
}

func (tx *Tx) watchUser(id string) {
	tx.watchOne(model.AuditUser, model.HostNamespace, id, func(s snapshot) error {
		user, err := tx.UserByID(id)
		if err != nil {
			return err
		}
		return s.add(id, user.Name, &user, []byte(user.PasswordHash))
	})
}

func (tx *Tx) watchProvider() {
	const name = "single sign-on"
	tx.watchOne(model.AuditHost, model.HostNamespace, name, func(s snapshot) error {
		provider, sealed, err := tx.Provider()
		if provider == nil {
			return err
		}
		return s.add(name, name, provider, sealed)
	})
}

// watchHostSetting watches a setting of the installation that always has a value.
func watchHostSetting[T any](tx *Tx, name string, read func() (T, error)) {
	tx.watchOne(model.AuditHost, model.HostNamespace, name, func(s snapshot) error {
		value, err := read()
		if err != nil {
			return err
		}
		return s.add(name, name, value)
	})
}
