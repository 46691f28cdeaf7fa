package imports

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/mcpservers"
	"github.com/catflap/catflap/handlers/registry/apply"
)

// MCPServersFile is a name under which any text is read as a client's list of servers.
const MCPServersFile = "mcp.json"

var mcpServersFormat = Format{
	Name:  model.Phrasef("imports.format_mcpservers", "mcpServers JSON"),
	Scope: model.RegistryWrite, Separable: true, Recognise: isMCPServers, Read: readMCPServers,
}

func isMCPServers(_ *Job, file *File) bool {
	if file.Base() == MCPServersFile || file.Base() == "."+MCPServersFile {
		return true
	}
	if !slices.Contains([]string{".json", ".jsonc", ".toml"}, file.Ext()) && !file.opensWith('{') {
		return false
	}
	text, err := file.Text()
	return err == nil && mcpservers.Is(text)
}

func readMCPServers(_ context.Context, _ *Job, file *File) (Write, error) {
	text, err := file.Text()
	if err != nil {
		return nil, err
	}
	servers, err := mcpservers.Read(text)
	return func(w *Writer) error {
		var stored []model.Binding
		for _, server := range servers {
			exists, err := w.upstream(&server)
			if err != nil {
				return err
			}
			if exists {
				stored = append(stored, server.Binding())
			}
		}
		if w.Options.Server == "" || len(stored) == 0 {
			return nil
		}
		adoption := apply.Adopt(w.Registry, w.Tx, w.Caller, "", w.Options.Force)
		err := adoption.Draft(w.Options.Server, stored)
		w.ReportAll(adoption.Changes())
		return err
	}, err
}

func sameOmission(a, b mcpservers.Omission) bool {
	return a.Field == b.Field && a.Reason.Text == b.Reason.Text
}

// upstream stores a server, and reports whether an upstream now exists for it.
func (w *Writer) upstream(server *mcpservers.Server) (exists bool, err error) {
	place := "upstream " + server.Name
	if server.Refusal.Text == "" && w.placed[place] {
		server.Refusal = model.Phrasef("imports.repeated_upstream",
			"an earlier server of this import has the same name")
	}
	if server.Refusal.Text != "" {
		w.Report("upstream", server.Name, Skipped, server.Refusal)
		return false, nil
	}
	w.placed[place] = true
	adoption := apply.Adopt(w.Registry, w.Tx, w.Caller, "", w.Options.Force)
	exists, err = adoption.Upstream(&server.UpstreamDefinition)
	w.ReportAll(adoption.Changes())
	if exists {
		for _, omission := range slices.CompactFunc(server.Omitted, sameOmission) {
			w.Report("field", server.Name+"/"+omission.Field, Skipped, omission.Reason)
		}
	}
	if exists && server.IsLimited() && w.Options.Server == "" {
		w.Report("field", server.Name+"/tools", Skipped, model.Phrasef("imports.limits_need_server",
			"the file limits its tools, which only a server can do; name a server and import again"))
	}
	return exists, err
}
