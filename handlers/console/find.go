package console

import (
	"strings"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/web"
)

const (
	findingsShown = 6
	// findingsWanted has one to spare, which tells that there are more.
	findingsWanted = findingsShown + 1
)

// finders run the operations that the lists run, so a search shows nothing that a list would not.
var finders = []struct {
	scope model.Scope
	find  func(*visit) ([]web.Findings, error)
}{
	{model.RegistryRead, findServersAndTools},
	{model.Self, findOwnServersAndTools},
	{model.RegistryRead, findSpecs},
	{model.RegistryRead, findUpstreams},
	{model.WebRead, findCharacters},
	{model.WebRead, findBooks},
	{model.WebRead, findMemories},
	{model.WebRead, findDocuments},
	{model.WebRead, findChats},
	{model.WebRead, findMessages},
	{model.Self, findOwnRecords},
}

func findEverything(v *visit) error {
	var shown []web.Findings
	for _, finder := range finders {
		if v.searchText() == "" || !web.May(v.ctx, finder.scope) {
			continue
		}
		found, err := finder.find(v)
		if err != nil {
			return err
		}
		for _, kind := range found {
			kind.More = len(kind.Items) > findingsShown
			kind.Items = kind.Items[:min(len(kind.Items), findingsShown)]
			if len(kind.Items) > 0 {
				shown = append(shown, kind)
			}
		}
	}
	return v.render(web.FindPage(shown))
}

// findingsOf describes rows of one kind. list is the path of the page that searches that kind alone.
func findingsOf[T any](v *visit, title web.Msg, list string, rows []T, describe func(T) web.Finding) []web.Findings {
	kind := web.Findings{Title: title, All: web.WithQuery(list, "q", v.searchText())}
	for _, row := range rows {
		kind.Items = append(kind.Items, describe(row))
	}
	return []web.Findings{kind}
}

// serverTool is a tool to look through. There may be thousands, so only those that match become findings.
type serverTool struct{ server, name, description string }

// matchingServers keeps the servers and tools whose names or details hold the text.
func matchingServers(v *visit, servers []web.Finding, tools []serverTool, path func(serverTool) string) []web.Findings {
	matching := searched(v, tools, func(tool serverTool) string { return tool.name })
	// A server's name is part of each of its tools' details, so those count only when no name matches.
	if len(matching) == 0 {
		matching = searched(v, tools, func(tool serverTool) string { return details(tool.server, tool.description) })
	}
	var found []web.Finding
	for _, tool := range matching[:min(len(matching), findingsWanted)] {
		found = append(found, web.Finding{
			Name: tool.name, Detail: details(tool.server, tool.description), Path: path(tool),
		})
	}
	text := func(item web.Finding) string { return item.Name + "\n" + item.Detail }
	return []web.Findings{
		{Title: "nav.servers", Items: searched(v, servers, text)},
		{Title: "find.tools", Items: found},
	}
}

func details(first, second string) string { return strings.TrimSuffix(first+" · "+second, " · ") }

// findServersAndTools looks through what is published, whatever its source.
func findServersAndTools(v *visit) ([]web.Findings, error) {
	var servers []web.Finding
	var tools []serverTool
	for offset := 0; ; {
		list, err := do(v, registry.ListServers{WithTools: true, Offset: offset})
		if err != nil {
			return nil, err
		}
		for _, server := range list.Servers {
			key := server.UniqueKey
			servers = append(servers, web.Finding{
				Name: server.Name, Detail: details(key, server.Description), Path: web.ServerPath(key, "tools"),
			})
			for _, tool := range server.Tools {
				tools = append(tools, serverTool{key, tool.Name, tool.Description})
			}
		}
		offset = list.NextOffset
		if offset == 0 {
			return matchingServers(v, servers, tools, func(tool serverTool) string {
				return web.WithQuery("/playground", "server", tool.server, "tool", tool.name)
			}), nil
		}
	}
}

// findOwnServersAndTools is for a member, who sees only what they may use.
func findOwnServersAndTools(v *visit) ([]web.Findings, error) {
	if web.May(v.ctx, model.RegistryRead) {
		return nil, nil
	}
	list, err := do(v, registry.ListOwnServers{})
	var servers []web.Finding
	var tools []serverTool
	for _, server := range list.Servers {
		key := server.UniqueKey
		page := web.Path("/me/servers", key)
		servers = append(servers, web.Finding{Name: server.Name, Detail: details(key, server.Description), Path: page})
		for _, tool := range server.Tools {
			tools = append(tools, serverTool{key, tool.Name, tool.Description})
		}
	}
	return matchingServers(v, servers, tools, func(tool serverTool) string {
		return web.WithQuery(web.Path("/me/servers", tool.server), "q", tool.name)
	}), err
}

func findSpecs(v *visit) ([]web.Findings, error) {
	list, err := do(v, registry.ListToolSpecs{NameFilter: v.searchText(), Limit: findingsWanted})
	return findingsOf(v, "nav.tool_specs", "/tool-specs", list.ToolSpecs, func(spec model.ToolSpec) web.Finding {
		path := web.SpecPath("view", spec.Group, spec.Name)
		return web.Finding{Name: spec.Name, Detail: details(spec.Group, spec.Description), Path: path}
	}), err
}

func findUpstreams(v *visit) ([]web.Findings, error) {
	list, err := do(v, registry.ListUpstreams{NameFilter: v.searchText(), Limit: findingsWanted})
	return findingsOf(v, "nav.upstreams", "/upstreams", list.Upstreams, func(u registry.UpstreamSummary) web.Finding {
		return web.Finding{Name: u.Name, Detail: u.Description, Path: web.UpstreamPath(u.Name, "tools")}
	}), err
}
