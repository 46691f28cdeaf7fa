package console

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

func comparison(v *visit, all []registry.EntryChange) web.Comparison {
	changes, paging := pageOf(v, all)
	return web.Comparison{Changes: changes, Paging: paging}
}

func showChanges(v *visit, s shownServer, f *web.Form) error {
	return v.render(web.ChangesPage(s.ServerDetail, comparison(v, s.Changes), s.warningsOf(v, s.Draft...), f))
}

// publishDraft publishes only the draft that was reviewed. A refusal shows the newer one, to review in turn.
func publishDraft(v *visit, s shownServer) error {
	f := s.editForm(v, nil, s.seenChanges())
	reviewed := maps.Clone(f.Values)
	out, ok := submit(v, f, registry.PublishServer{ServerEdit: s.edit()})
	if ok {
		return v.done(s.path("releases"), "releases.now_live", "Number", out.Server.LiveRelease)
	}
	maps.Copy(f.Values, reviewed)
	v.page.Path = s.path("changes")
	return showChanges(v, s, f)
}

func discardDraft(v *visit, s shownServer) error {
	f := s.editForm(v, nil, s.seenChanges())
	_, ok := submit(v, f, registry.DiscardDraft{ServerEdit: s.edit()})
	if ok {
		return v.done(s.path("tools"), "releases.discarded")
	}
	return v.render(web.DiscardPage(s.ServerDetail, len(s.Changes), f))
}

func getRelease(v *visit, number int) (registry.ReleaseDetail, error) {
	if number < 1 {
		return registry.ReleaseDetail{}, model.Missing("release", v.param("number"))
	}
	return do(v, registry.GetRelease{ServerRef: registry.ServerRef{Server: v.param("server")}, Release: number})
}

func releaseInPath(v *visit) (registry.ReleaseDetail, error) {
	number, _ := strconv.Atoi(v.param("number")) // Nonsense gives 0, which no release has.
	return getRelease(v, number)
}

func showRelease(v *visit) error {
	release, err := releaseInPath(v)
	if err != nil {
		return err
	}
	// A rollback replaces another release than the publishing did, and its audit entry says which.
	from, _ := strconv.Atoi(v.query("from"))
	from = cmp.Or(from, release.Release.Replaced)
	replaced, err := getRelease(v, from)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return err
	}
	changes := comparison(v, registry.Compare(replaced.Tools, release.Tools))
	baseline := web.Baseline{Number: from, Dropped: from > 0 && err != nil}
	return v.render(web.ReleasePage(v.param("server"), release.Release, baseline, changes))
}

func rollBack(v *visit, s shownServer) error {
	release, err := releaseInPath(v)
	if err != nil {
		return err
	}
	f := s.editForm(v, nil, op.SeenAs(s.Server.LiveRelease))
	out, ok := submit(v, f, registry.RollbackServer{ServerEdit: s.edit(), Release: release.Release.Number})
	if ok {
		return v.done(s.path("releases"), "releases.now_live", "Number", out.Server.LiveRelease)
	}
	changes := comparison(v, registry.Compare(s.Live, release.Tools))
	return v.render(web.RollbackPage(s.ServerDetail, release.Release, changes, s.warningsOf(v, release.Tools...), f))
}

func reviewDraft(v *visit, s shownServer) error {
	return showChanges(v, s, s.editForm(v, nil, s.seenChanges()))
}

func listReleases(v *visit, s shownServer) error {
	return v.render(web.ReleasesPage(s.ServerDetail))
}
