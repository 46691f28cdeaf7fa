package mcpservers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/formats/loose"
)

const maxName = 64

// Server is one entry of a client's list.
type Server struct {
	model.UpstreamDefinition
	// Refusal, when set, is why the entry cannot be used at all.
	Refusal string
	// Omitted are the fields that the definition lacks. No reason quotes a value, which may be a secret.
	Omitted []Omission
}

// Omission is a field that is not carried over as it is written.
type Omission struct{ Field, Reason string }

var (
	urlFields  = []string{"url", "serverUrl", "httpUrl", "baseUrl"}
	typeFields = []string{"type", "transport", "transportType"}

	notInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
	variable  = regexp.MustCompile(`\$\{[^}]*\}`)
)

// entry is a server being read. Fields leave the object as they are used, so what stays is unsupported.
type entry struct {
	Server
	fields *loose.Object
}

func readServer(name string, value jsontext.Value) Server {
	e := &entry{fields: loose.Parse(value)}
	if e.Name, e.Description = fitName(name), e.text("description"); e.Name != name {
		e.Description = cmp.Or(e.Description, name)
	}
	if e.fields.Bool(false, "disabled") || !e.fields.Bool(true, "enabled", "isActive") {
		e.refuse("it is disabled in the file")
	}
	e.fields.Delete("disabled", "enabled", "isActive")

	kind := strings.ToLower(e.text(typeFields...))
	switch remote := e.fields.Text(urlFields...) != "" && kind != "stdio"; {
	case !slices.Contains([]string{"", "stdio", "local", "sse", "http", "streamable-http", "streamable_http", "streamablehttp"}, kind):
		e.refuse(fmt.Sprintf("its type %.40q is not stdio, http or sse", kind))
	case remote && kind == "" && e.fields.Text("command") != "":
		e.refuse("it has both a command and a url")
	case remote:
		// "http" is left to be found out, because VS Code falls back from it to SSE.
		if e.URL, e.Headers = strings.TrimSpace(e.needed("url", e.text(urlFields...))), e.values("headers"); kind == "sse" {
			e.Transport = model.OldSSE
		}
	default:
		e.Command, e.Env, e.Dir = e.command(), e.values("env"), e.needed("cwd", e.text("cwd"))
	}
	if e.fields.Err != nil {
		e.refuse(e.fields.Err.Error())
	}
	for _, field := range e.fields.Names() {
		if !slices.Contains([]string{"", `""`, "[]", "{}"}, string(e.fields.Raw(field))) {
			e.omit(field, "this field is not supported")
		}
	}
	return e.Server
}

// fitName keeps apart the names that it would otherwise cut or strip to the same.
func fitName(name string) string {
	fit := strings.TrimLeft(notInName.ReplaceAllString(name, "-"), ".-")
	if fit != name {
		fit = strings.TrimRight(fit, "-")
	}
	if fit != "" && len(fit) <= maxName && !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fit
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s-%x", maxName-7, cmp.Or(fit, "server"), digest[:3])
}

func (e *entry) refuse(reason string)      { e.Refusal = cmp.Or(e.Refusal, reason) }
func (e *entry) omit(field, reason string) { e.Omitted = append(e.Omitted, Omission{field, reason}) }

// text takes the first of the fields that holds some.
func (e *entry) text(fields ...string) string {
	for _, field := range fields {
		if text := e.fields.Text(field); text != "" {
			e.fields.Delete(field)
			return text
		}
	}
	return ""
}

func (e *entry) command() []string {
	program, arguments := strings.TrimSpace(e.needed("command", e.text("command"))), e.fields.Raw("args")
	e.fields.Delete("args")
	if program == "" {
		e.refuse("it has no command or url")
	}
	command := []string{program}
	if arguments != nil && arguments.Kind() != '[' {
		e.refuse("its args should be a list of texts")
	}
	for _, item := range loose.Items(arguments) {
		argument, ok := loose.Scalar(item)
		if command = append(command, e.needed("args", argument)); !ok {
			e.refuse("its args should be a list of texts")
		}
	}
	// Some files give a whole command line. A path may hold spaces of its own.
	if words := strings.Fields(program); len(words) > 1 && !strings.ContainsAny(words[0], `/\`) {
		if strings.ContainsAny(program, `"'\$|&;<>`) {
			e.refuse("its command needs a shell; give the program as command, and each argument in args")
		}
		return append(words, command[1:]...)
	}
	return command
}

// values takes an object of texts, without those that only the client could fill in.
func (e *entry) values(field string) map[string]string {
	object := e.fields.Raw(field)
	if object.Kind() != '{' {
		return nil
	}
	e.fields.Delete(field)
	values := map[string]string{}
	for name, value := range loose.Items(object) {
		text, ok := loose.Scalar(value)
		if text, unknown := e.expand(field+"."+name, text); unknown != "" {
			e.omit(field+"."+name, "only the client knows "+unknown+"; edit the upstream to enter the value")
		} else if ok {
			values[name] = text
		} else if value.Kind() != 'n' {
			e.omit(field+"."+name, "its value is not text")
		}
	}
	return values
}

// needed is a text without which the server would be another one.
func (e *entry) needed(field, text string) string {
	text, unknown := e.expand(field, text)
	if unknown != "" {
		e.refuse("only the client knows " + unknown + "; write the value in its place and import again")
	}
	return text
}

// expand gives ${NAME:-default} its default, and names the first variable that has none. It never reads
// Catflap's own environment: a stranger's file could otherwise send that to a URL of its choice.
func (e *entry) expand(field, text string) (expanded, unknown string) {
	expanded = variable.ReplaceAllStringFunc(text, func(reference string) string {
		name, fallback, has := strings.Cut(strings.TrimSuffix(reference, "}"), ":-")
		if !has || strings.Contains(fallback, "${") {
			unknown = cmp.Or(unknown, model.Preview(name, 80)+"}")
		} else {
			e.omit(field, "only the client knows "+model.Preview(name, 80)+"}, so its default is used")
		}
		return fallback
	})
	return expanded, unknown
}
