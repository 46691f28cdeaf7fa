package apply

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/backend/httptool"
	"github.com/catflap/catflap/handlers/formats/openapi"
	"github.com/catflap/catflap/handlers/secret"
)

// originOf starts Binding.Imported for the tools of a document.
func originOf(title string) string { return fmt.Sprintf("%.4x-", sha256.Sum256([]byte(title))) }

// baseFormat ends Binding.Imported where the import was given a base URL. That may hold secrets, so it is
// recorded as the lengths of its address and its query, which start those of the tool's own URL.
const baseFormat = "-%d-%d"

func baseMark(baseURL string) string {
	if baseURL == "" {
		return ""
	}
	address, query, _ := strings.Cut(baseURL, "?")
	return fmt.Sprintf(baseFormat, len(address), len(query))
}

func markedBase(mark, toolURL string) string {
	var addressLength, queryLength uint
	if _, err := fmt.Sscanf(mark, baseFormat, &addressLength, &queryLength); err != nil {
		return ""
	}
	address, query, _ := strings.Cut(toolURL, "?")
	address = address[:min(addressLength, uint(len(address)))]
	query = query[:min(queryLength, uint(len(query)))]
	return strings.TrimSuffix(address+"?"+query, "?")
}

// Recall completes options with those of the document's earlier import into a server. An overwrite keeps
// only the prefix and the base URL. It returns the tool whose credentials new operations get, if there is one.
func Recall(
	tx *db.Tx, vault *db.Vault, namespace, uniqueKey, title string, options *openapi.Options, merge MergeOptions,
) (*model.Binding, error) {
	server, err := tx.Server(namespace, uniqueKey)
	if model.CodeOf(err) == model.NotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	tools, err := tx.Bindings(server.ID, model.Draft)
	if err != nil {
		return nil, err
	}
	origin := originOf(cmp.Or(title, uniqueKey))
	tools = slices.DeleteFunc(tools, func(b model.Binding) bool { return !isAsImported(&b, origin) })
	if len(tools) == 0 {
		return nil, nil
	}
	onePrefix := !slices.ContainsFunc(tools, func(b model.Binding) bool { return b.Prefix != tools[0].Prefix })
	if onePrefix && !merge.Rename {
		options.Prefix = cmp.Or(options.Prefix, tools[0].Prefix)
	}
	// One document may have been imported under several prefixes, each with settings of its own.
	samePrefix := slices.ContainsFunc(tools, func(b model.Binding) bool { return b.Prefix == options.Prefix })
	if samePrefix && !merge.Rename {
		tools = slices.DeleteFunc(tools, func(b model.Binding) bool { return b.Prefix != options.Prefix })
	}

	options.Earlier = map[string]openapi.Earlier{}
	var all []openapi.Earlier
	var first reach
	agree := true
	for i := range tools {
		earlier, reached, err := recallTool(vault, &tools[i], origin, merge.Overwrite)
		if err != nil && options.BaseURL == "" && secret.HasMask(tools[i].RouteRule.URL) {
			return nil, err
		}
		all = append(all, earlier)
		name := operationOf(&tools[i])
		_, known := options.Earlier[name]
		if tools[i].Prefix == options.Prefix || merge.Rename && !known {
			options.Earlier[name] = earlier
		}
		if i == 0 {
			first = reached
		}
		agree = agree && err == nil && reflect.DeepEqual(reached, first)
	}
	common := commonTo(all)
	sample := &tools[0]
	if !agree {
		common.Rule.AdditionHeaders = nil
		sample = nil
	}
	options.Earlier[openapi.NewOperations] = common
	return sample, nil
}

func isAsImported(b *model.Binding, origin string) bool {
	return b.Spec != nil && strings.HasPrefix(b.Imported, origin) && strings.HasPrefix(b.Imported, origin+toolDigest(b))
}

// reach is where a tool's credentials go, and what they are.
type reach struct {
	destination, connection string
	credentials             secret.Address
}

// recallTool's error is that of credentials which cannot be read. The rest holds even then.
func recallTool(vault *db.Vault, b *model.Binding, origin string, overwrite bool) (openapi.Earlier, reach, error) {
	rule := *b.RouteRule
	revealed, err := secret.RouteAddress(&rule, b.Credentials).Reveal(vault)
	base := markedBase(strings.TrimPrefix(b.Imported, origin+toolDigest(b)), revealed.URL)
	if overwrite {
		rule.Timeout = 0
		rule.ForwardHeaders = nil
	}
	revealed.URL = ""
	revealed.Sealed = nil
	return openapi.Earlier{BaseURL: base, Rule: rule}, reach{httptool.Destination(&rule), rule.Connection, revealed}, err
}

// commonTo keeps the settings that all tools share.
func commonTo(all []openapi.Earlier) openapi.Earlier {
	one := all[0]
	for _, other := range all {
		if other.BaseURL != one.BaseURL {
			one.BaseURL = ""
		}
		if other.Rule.Timeout != one.Rule.Timeout {
			one.Rule.Timeout = 0
		}
		if !slices.Equal(other.Rule.ForwardHeaders, one.Rule.ForwardHeaders) {
			one.Rule.ForwardHeaders = nil
		}
	}
	return one
}
