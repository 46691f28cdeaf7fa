package apply

import (
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
)

// fileIdentity tells one configuration file from another: by its id, or else by where it is.
type fileIdentity struct{ id, place string }

// name is empty for a configuration that cannot be known again.
func (f fileIdentity) name() string {
	if f.id != "" {
		return "id " + f.id
	}
	return f.place
}

// recordFile notes that the file names a server.
func (a *applier) recordFile(server *model.Server, made bool) error {
	name := a.file.name()
	if name == "" {
		return nil
	}
	files, err := a.tx.ServerFiles(server.ID)
	if err != nil {
		return err
	}
	for _, file := range files {
		// A file that gains an id keeps what it made before.
		if file.File == name || file.File == a.file.place {
			made = made || file.Made
			if err := a.tx.DeleteServerFile(server.ID, file.File); err != nil {
				return err
			}
		}
	}
	return a.tx.SaveServerFile(server.ID, db.ServerFile{File: name, UniqueKey: server.UniqueKey, Made: made})
}

// revokedKeysOfDropped lets a revocation follow a server that the file renames or brings back, which makes it anew.
func (a *applier) revokedKeysOfDropped(config *Config) ([]model.Key, error) {
	revoked, err := a.tx.RevokedKeysOfFormerServers(a.caller.Namespace)
	if err != nil {
		return nil, err
	}
	servers, _, err := a.tx.Servers(a.caller.Namespace, "", registry.Everything)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		if slices.ContainsFunc(config.Servers, func(s ConfigServer) bool { return s.UniqueKey == server.UniqueKey }) {
			continue
		}
		files, err := a.tx.ServerFiles(server.ID)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(files, func(f db.ServerFile) bool { return f.File == a.file.name() }) {
			continue
		}
		keys, err := a.tx.Keys(server.ID)
		if err != nil {
			return nil, err
		}
		revoked = append(revoked, slices.DeleteFunc(keys, func(k model.Key) bool { return k.RevokedAt == 0 })...)
	}
	return revoked, nil
}

// settleDropped reports the servers that the file used to name, and prunes them if asked to.
func (a *applier) settleDropped(named map[string]bool) error {
	servers, _, err := a.tx.Servers(a.caller.Namespace, "", registry.Everything)
	if err != nil {
		return err
	}
	for i := range servers {
		if named[servers[i].UniqueKey] {
			continue
		}
		if err := a.settle(&servers[i]); err != nil {
			return err
		}
	}
	return nil
}

func (a *applier) settle(server *model.Server) error {
	files, err := a.tx.ServerFiles(server.ID)
	at := slices.IndexFunc(files, func(f db.ServerFile) bool { return f.File == a.file.name() })
	if at < 0 {
		return err
	}
	own := files[at]
	others := slices.Delete(files, at, at+1)
	switch {
	case !own.Made:
		return a.letGo(server, model.Phrasef("apply.dropped_made_elsewhere",
			"the file no longer names it, but did not make it, so it stays"))
	case len(others) > 0:
		return a.letGo(server, model.Phrasef("apply.dropped_named_elsewhere",
			"the file no longer names it, but another does (%s), so it stays", others[0].File))
	case !a.prune:
		a.report("server", server.UniqueKey, registry.Noted, model.Phrasef("apply.dropped",
			"the file no longer names it; --prune removes it"))
		return nil
	}
	draft, live, err := registry.DraftAndLive(a.tx, server)
	if err != nil {
		return err
	}
	lastApplied, _, _ := strings.Cut(server.AppliedDigest, switchesMark)
	edited := own.UniqueKey != server.UniqueKey || lastApplied != registry.ServerDigest(server, draft, live)
	if edited && !a.force {
		return editedOutside(model.Kind("server"), server.UniqueKey)
	}
	a.report("server", server.UniqueKey, Removed)
	return a.tx.DeleteServer(server)
}

// letGo reports a server that the file may not remove, until a prune has said so.
func (a *applier) letGo(server *model.Server, reason model.Phrase) error {
	a.report("server", server.UniqueKey, registry.Noted, reason)
	if !a.prune {
		return nil
	}
	return a.tx.DeleteServerFile(server.ID, a.file.name())
}
