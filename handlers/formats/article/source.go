package article

import (
	"strings"

	"github.com/catflap/catflap/db/model"
)

// Languages names the language of a source file by its extension. Files of settings are left out, since they
// often hold secrets.
var Languages = map[string]string{
	".c": "c", ".h": "c", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hpp": "cpp", ".cs": "csharp",
	".clj": "clojure", ".css": "css", ".scss": "scss", ".dart": "dart", ".erl": "erlang", ".ex": "elixir",
	".exs": "elixir", ".go": "go", ".graphql": "graphql", ".groovy": "groovy", ".hs": "haskell", ".java": "java",
	".jl": "julia", ".js": "javascript", ".cjs": "javascript", ".mjs": "javascript", ".jsx": "jsx", ".kt": "kotlin",
	".kts": "kotlin", ".lua": "lua", ".m": "objectivec", ".ml": "ocaml", ".php": "php", ".pl": "perl",
	".proto": "protobuf", ".ps1": "powershell", ".py": "python", ".r": "r", ".rb": "ruby", ".rs": "rust",
	".scala": "scala", ".sh": "sh", ".bash": "bash", ".sql": "sql", ".svelte": "svelte", ".swift": "swift",
	".ts": "typescript", ".tsx": "tsx", ".vue": "vue", ".zig": "zig",
}

// Source puts a program's text in a fenced block, where a comment is not taken for a heading.
func Source(file []byte, language string) (model.Document, error) {
	d, err := Text(file)
	if err != nil {
		return d, Unusable{model.PhraseOf(err)} // A .ts file may well be a video.
	}
	if d.Content == "" {
		return d, nil
	}
	longest := 2
	for _, run := range strings.FieldsFunc(d.Content, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return converted("", fence+language+"\n"+d.Content+"\n"+fence)
}
