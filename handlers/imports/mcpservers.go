package imports

import (
	"context"
	"slices"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/mcpservers"
)

// MCPServersFile is a name under which any text is read as a client's list of servers.
const MCPServersFile = "mcp.json"

var mcpServersFormat = Format{
	Name: "mcpServers JSON", Scope: model.RegistryWrite, Recognise: isMCPServers, Read: readMCPServers,
}

func isMCPServers(_ *Job, file *File) bool {
	if file.Base() == MCPServersFile || file.Base() == "."+MCPServersFile {
		return true
	}
	if file.Ext() != ".json" && file.Ext() != ".jsonc" && !file.opensWith('{') {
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
		var stored []string
		for _, server := range servers {
			if stands, err := w.upstream(&server); err != nil {
				return err
			} else if stands {
				stored = append(stored, server.Name)
			}
		}
		if w.Options.Server == "" || len(stored) == 0 {
			return nil
		}
		adoption := w.Registry.Adopt(w.Tx, w.Caller, "", w.Options.Force)
		err := adoption.Draft(w.Options.Server, stored)
		w.ReportAll(adoption.Changes())
		return err
	}, err
}

func (w *Writer) upstream(server *mcpservers.Server) (stands bool, err error) {
	place := "upstream " + server.Name
	if server.Refusal == "" && w.placed[place] {
		server.Refusal = "an earlier server of this import has the same name"
	}
	if server.Refusal != "" {
		w.Report("upstream", server.Name, Skipped, server.Refusal)
		return false, nil
	}
	w.placed[place] = true
	adoption := w.Registry.Adopt(w.Tx, w.Caller, "", w.Options.Force)
	stands, err = adoption.Upstream(&server.UpstreamDefinition)
	if w.ReportAll(adoption.Changes()); stands {
		for _, omission := range slices.Compact(server.Omitted) {
			w.Report("field", server.Name+"/"+omission.Field, Skipped, omission.Reason)
		}
	}
	return stands, err
}
