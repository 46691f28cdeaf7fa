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
	"github.com/catflap/catflap/handlers/wire"
)

const maxName = 64

// Server is one entry of a client's list.
type Server struct {
	model.UpstreamDefinition
	// Include and Exclude name the tools that the client may and may not use.
	Include, Exclude model.Globs
	// Refusal, when set, is why the entry cannot be used at all.
	Refusal model.Phrase
	// Omitted are the fields that the definition lacks. No reason quotes a value, which may be a secret.
	Omitted []Omission
}

// Omission is a field that is not carried over as it is written.
type Omission struct {
	Field  string
	Reason model.Phrase
}

var (
	urlFields  = []string{"url", "serverUrl", "httpUrl", "baseUrl"}
	typeFields = []string{"type", "transport", "transportType"}

	notInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
	variable  = regexp.MustCompile(`\$\{[^}]*\}`)
	// bareVariable is Gemini CLI's $NAME, where it starts a value. Among other words it is for a shell to read.
	bareVariable = regexp.MustCompile(`^(?:\S*=|(?i:bearer|basic|token) )?(\$[A-Z_][A-Z0-9_]*)(?:[/&:]\S*)?$`)
)

// entry is a server being read. Fields leave the object as they are used, so what stays is unsupported.
type entry struct {
	Server
	fields *loose.Object
}

func readServer(name string, value jsontext.Value) Server {
	e := &entry{fields: loose.Parse(value)}
	e.Name = fitName(name)
	e.Description = e.text("description")
	if e.Name != name {
		e.Description = cmp.Or(e.Description, name)
	}
	if e.fields.Bool(false, "disabled") || !e.fields.Bool(true, "enabled", "isActive") {
		e.refuse("mcpservers.disabled", "it is disabled in the file")
	}
	e.fields.Delete("disabled", "enabled", "isActive")

	e.readZedFields()
	e.readCodexFields()
	e.readToolLimits()

	kind := strings.ToLower(e.text(typeFields...))
	remote := e.fields.Text(urlFields...) != "" && kind != "stdio"
	switch {
	case !slices.Contains([]string{
		"", "stdio", "local", "sse", "http", "streamable-http", "streamable_http", "streamablehttp",
	}, kind):
		e.refuse("mcpservers.unknown_type", "its type %s is not stdio, http or sse", fmt.Sprintf("%.40q", kind))
	case remote && kind == "" && e.fields.Text("command") != "":
		e.refuse("mcpservers.command_and_url", "it has both a command and a url")
	case remote:
		// For "http" the transport is detected on connecting, because VS Code falls back from it to SSE.
		e.URL = strings.TrimSpace(e.required("url", e.text(urlFields...)))
		e.Headers = e.values("headers")
		if e.Headers == nil {
			e.Headers = e.values("http_headers")
		}
		if kind == "sse" {
			e.Transport = model.OldSSE
		}
	default:
		e.Command = e.command()
		e.Env = e.values("env")
		e.Dir = e.required("cwd", e.text("cwd"))
	}
	if e.fields.Err != nil && e.Refusal.Text == "" {
		e.Refusal = model.PhraseOf(e.fields.Err)
	}
	for _, field := range e.fields.Names() {
		if !slices.Contains([]string{"", `""`, "[]", "{}"}, string(e.fields.Raw(field))) {
			e.omit(field, model.Phrasef("mcpservers.unsupported_field", "this field is not supported"))
		}
	}
	return e.Server
}

// fitName makes a valid upstream name. A long or non-ASCII name gets a digest, so that two stay distinct.
func fitName(name string) string {
	fit := strings.TrimLeft(notInName.ReplaceAllString(name, "-"), ".-")
	if fit != name {
		fit = strings.TrimRight(fit, "-")
	}
	if fit != "" && len(fit) <= maxName &&
		!strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fit
	}
	digest := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s-%x", maxName-7, cmp.Or(fit, "server"), digest[:3])
}

// refuse keeps the first reason that it is given.
func (e *entry) refuse(id model.MessageID, format string, args ...any) {
	if e.Refusal.Text == "" {
		e.Refusal = model.Phrasef(id, format, args...)
	}
}

func (e *entry) omit(field string, reason model.Phrase) {
	e.Omitted = append(e.Omitted, Omission{field, reason})
}

func (e *entry) omitVariable(field, variable string) {
	e.omit(field, model.Phrasef("mcpservers.value_left_out",
		"only the client knows %s; edit the upstream to enter the value", variable))
}

// text takes the first of the fields that holds some.
func (e *entry) text(fields ...string) string {
	for _, field := range fields {
		text := e.fields.Text(field)
		if text != "" {
			e.fields.Delete(field)
			return text
		}
	}
	return ""
}

func (e *entry) command() []string {
	program := strings.TrimSpace(e.required("command", e.text("command")))
	arguments := e.fields.Raw("args")
	e.fields.Delete("args")
	if program == "" {
		e.refuse("mcpservers.no_command_or_url", "it has no command or url")
	}
	command := []string{program}
	if arguments != nil && arguments.Kind() != '[' {
		e.refuse("mcpservers.bad_args", "its args should be a list of texts")
	}
	for _, item := range wire.Items(arguments) {
		argument, ok := loose.Scalar(item)
		command = append(command, e.required("args", argument))
		if !ok {
			e.refuse("mcpservers.bad_args", "its args should be a list of texts")
		}
	}
	// Some files give a whole command line. A path may hold spaces of its own.
	words := strings.Fields(program)
	if len(words) > 1 && !strings.ContainsAny(words[0], `/\`) {
		if strings.ContainsAny(program, `"'\$|&;<>`) {
			e.refuse("mcpservers.needs_shell",
				"its command needs a shell; give the program as command, and each argument in args")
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
	for name, value := range wire.Items(object) {
		text, ok := loose.Scalar(value)
		text, unknown := e.expand(field+"."+name, text)
		switch {
		case unknown != "":
			e.omitVariable(field+"."+name, unknown)
		case ok:
			values[name] = text
		case value.Kind() != 'n':
			e.omit(field+"."+name, model.Phrasef("mcpservers.not_text", "its value is not text"))
		}
	}
	return values
}

// required expands a field that cannot be left out, and refuses the server if a variable in it is unknown.
func (e *entry) required(field, text string) string {
	text, unknown := e.expand(field, text)
	if unknown != "" {
		e.refuse("mcpservers.variable_needed",
			"only the client knows %s; write the value in its place and import again", unknown)
	}
	return text
}

// expand gives ${NAME:-default} its default, and names the first variable that has none. It never reads
// Catflap's own environment: a stranger's file could otherwise send that to a URL of its choice.
func (e *entry) expand(field, text string) (expanded, unknown string) {
	bare := bareVariable.FindStringSubmatch(text)
	if bare != nil {
		unknown = model.Preview(bare[1], 80)
	}
	expanded = variable.ReplaceAllStringFunc(text, func(reference string) string {
		name, fallback, has := strings.Cut(strings.TrimSuffix(reference, "}"), ":-")
		shown := model.Preview(name, 80) + "}"
		if !has || strings.Contains(fallback, "${") {
			unknown = cmp.Or(unknown, shown)
		} else {
			e.omit(field, model.Phrasef("mcpservers.default_used",
				"only the client knows %s, so its default is used", shown))
		}
		return fallback
	})
	return expanded, unknown
}
