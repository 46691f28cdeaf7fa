package console

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/catalog"
	"github.com/catflap/catflap/handlers/op"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/shape"
	"github.com/catflap/catflap/web"
)

// maxSample bounds the result that the playground's form of fields carries.
const maxSample = 2 << 20

func listOverrides(v *visit, s shownServer) error {
	text := func(e catalog.OverrideEffect) string { return e.Tool + "\n" + e.As }
	effects, paging := pageOf(v, searched(v, v.Catalog.OverrideEffects(s.Draft), text))
	return v.render(web.OverridesPage(s.ServerDetail, effects, paging))
}

// editOverride edits the override of the pattern that the query names, or adds one.
func editOverride(v *visit, s shownServer) error {
	in := registry.SetOverride{ServerEdit: s.edit(), Override: model.Override{Tool: v.query("tool")}}
	stored := s.override(in.Tool)
	if stored != nil {
		in.Override = *stored
	}
	f := s.editForm(v, in.Override, op.SeenAs(stored))
	if v.decode(f, &in) && v.accept(f, setOverride(v, s, in, stored == nil)) {
		return v.done(s.path("overrides"), "draft.saved", "Name", in.Tool)
	}
	return v.render(web.OverridePage(s.key(), f, stored != nil, v.Catalog.Infos(model.WithoutOverrides(s.Draft))))
}

// setOverride does not let a new override replace one that the form never showed.
func setOverride(v *visit, s shownServer, in registry.SetOverride, isNew bool) error {
	if isNew && s.override(in.Tool) != nil {
		return model.Invalid("tool", "console.override_exists", "has an override already; edit that one")
	}
	_, err := do(v, in)
	return err
}

func (s shownServer) override(pattern string) *model.Override {
	at := slices.IndexFunc(s.Overrides, func(o model.Override) bool { return o.Tool == pattern })
	if at < 0 {
		return nil
	}
	return &s.Overrides[at]
}

func removeOverride(v *visit, s shownServer) error {
	pattern := v.query("tool")
	f := s.editForm(v, nil, op.SeenAs(s.override(pattern)))
	_, ok := submit(v, f, registry.RemoveOverride{ServerEdit: s.edit(), Tool: pattern})
	if ok {
		return v.done(s.path("overrides"), "draft.removed", "Name", pattern)
	}
	return v.render(web.RemoveOverridePage(s.key(), pattern, f))
}

// fieldPicker offers the fields of a tool's whole result, with those that are kept today ticked.
func fieldPicker(server string, tool *op.Info, sample jsontext.Value) *web.FieldPicker {
	if len(sample) == 0 || len(sample) > maxSample {
		return nil
	}
	picker := web.NewFieldPicker(server, tool.Origin.String(), sample, tool.Fields.Paths())
	picker.Kept = len(tool.Fields.Cut(sample))
	return picker
}

// pickFields measures what the ticked fields keep of a sample, or saves them in the tool's override.
func pickFields(v *visit, s shownServer) error {
	posted := v.r.PostForm
	paths := slices.DeleteFunc(slices.Clone(posted["fields"]), func(path string) bool { return path == "" })
	fields, err := shape.ParseFields(paths)
	if err != nil {
		return err
	}
	if posted.Has("preview") {
		sample := []byte(browserText.Replace(posted.Get("sample")))
		return v.render(web.CutSize(len(sample), len(fields.Cut(sample))))
	}
	override, err := ownOverride(v, s, posted.Get("tool"))
	if err != nil {
		return err
	}
	override.Fields = paths
	if !override.IsEmpty() {
		_, err = do(v, registry.SetOverride{ServerEdit: s.edit(), Override: override})
	} else if s.override(override.Tool) != nil {
		_, err = do(v, registry.RemoveOverride{ServerEdit: s.edit(), Tool: override.Tool})
	}
	if err != nil {
		return err
	}
	return v.done(s.path("overrides"), "draft.saved", "Name", override.Tool)
}

// ownOverride is the draft's last override of the tool at SOURCE/NAME, if it matches no other tool, or else a new one.
func ownOverride(v *visit, s shownServer, origin string) (model.Override, error) {
	tools := v.Catalog.Infos(s.Draft)
	at := slices.IndexFunc(tools, func(info *op.Info) bool { return info.Origin.String() == origin })
	if at < 0 {
		return model.Override{}, model.Missing("draft entry", origin)
	}
	tool := tools[at]
	for _, effect := range slices.Backward(v.Catalog.OverrideEffects(s.Draft)) {
		if slices.Equal(effect.Tools, []string{tool.Name}) && !model.IsGlob(effect.Tool) {
			return effect.Override, nil
		}
	}
	pattern := tool.Origin.Name
	if slices.ContainsFunc(tools, func(other *op.Info) bool { return other != tool && other.KnownAs(pattern) }) {
		pattern = origin
	}
	return *cmp.Or(s.override(pattern), &model.Override{Tool: pattern}), nil
}
