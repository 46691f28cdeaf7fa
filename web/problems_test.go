package web

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/language"

	"github.com/catflap/catflap/db/model"
)

// sourceMessage is a place where the code words a message.
type sourceMessage struct {
	at      token.Position
	id      model.MessageID
	english string
}

var (
	messageID  = regexp.MustCompile(`^[a-z0-9]+\.[a-z0-9_]+$`)
	formatVerb = regexp.MustCompile(`%[-+#0-9.]*[a-zA-Z]`)
	word       = regexp.MustCompile(`[A-Za-z]{2}`)
	// idArgument is where each of model's constructors takes the id. The format follows it.
	idArgument = map[string]int{"Phrasef": 0, "Problemf": 0, "Errorf": 1, "Invalid": 1}
)

// hiddenMark, in a comment on the line of a plain error or the line above, says that no user meets it.
const hiddenMark = "Never shown"

// sourceScan reads the product's Go source for messages, and for text that would escape translation.
type sourceScan struct {
	t        *testing.T
	files    *token.FileSet
	messages []sourceMessage
}

func scanSource(t *testing.T) []sourceMessage {
	scan := &sourceScan{t: t, files: token.NewFileSet()}
	for _, root := range []string{"../db", "../handlers", "."} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			forTests := strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test")
			if err != nil || filepath.Ext(path) != ".go" || forTests {
				return err
			}
			return scan.file(path)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return scan.messages
}

func (s *sourceScan) file(path string) error {
	file, err := parser.ParseFile(s.files, path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	hiddenLines := map[int]bool{}
	for _, comment := range file.Comments {
		if strings.Contains(comment.Text(), hiddenMark) {
			line := s.files.Position(comment.End()).Line
			hiddenLines[line], hiddenLines[line+1] = true, true
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CompositeLit:
			if node.Type != nil && types.ExprString(node.Type) == "model.Error" {
				s.t.Errorf("%s: make the error with model.Errorf or model.NewError", s.files.Position(node.Pos()))
			}
		case *ast.CallExpr:
			if !hiddenLines[s.files.Position(node.Pos()).Line] {
				s.call(node, file.Name.Name)
			}
		}
		return true
	})
	return nil
}

func (s *sourceScan) call(call *ast.CallExpr, inPackage string) {
	at, name := s.files.Position(call.Pos()), types.ExprString(call.Fun)
	if inPackage == "model" && !strings.Contains(name, ".") {
		name = "model." + name
	}
	switch name {
	case "errors.New", "fmt.Errorf":
		if inPackage != "model" {
			s.t.Errorf("%s: use model.Problemf, or say %q and why in a comment", at, hiddenMark)
		}
		return
	case "model.Verbatim":
		if text, literal := textOf(call.Args[0]); literal && word.MatchString(text) {
			s.t.Errorf("%s: our own words need a message id", at)
		}
		return
	case "model.Kind", "model.Missing", "op.ChangedMeanwhile":
		if kind, literal := textOf(call.Args[0]); literal {
			s.messages = append(s.messages, sourceMessage{at, model.Kind(kind).ID, kind})
		}
		return
	}

	// A helper that passes an id and a format on to model is known by those two arguments.
	for i := 0; i+1 < len(call.Args); i++ {
		id, _ := textOf(call.Args[i])
		english, literal := textOf(call.Args[i+1])
		place, isConstructor := idArgument[strings.TrimPrefix(name, "model.")]
		isConstructor = isConstructor && strings.HasPrefix(name, "model.")
		if !messageID.MatchString(id) || (isConstructor && i != place) {
			continue
		}
		if literal && (isConstructor || strings.Contains(english, " ")) {
			s.messages = append(s.messages, sourceMessage{at, model.MessageID(id), english})
		} else if isConstructor {
			s.t.Errorf("%s: the English of %s must be written in the call", at, id)
		}
	}
}

// textOf reads a string literal, or several joined by +.
func textOf(expression ast.Expr) (text string, literal bool) {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(expression.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftIsLiteral := textOf(expression.X)
		right, rightIsLiteral := textOf(expression.Y)
		return left + right, leftIsLiteral && rightIsLiteral
	default:
		return "", false
	}
}

func TestEveryProblemHasChinese(t *testing.T) {
	chinese := problemTranslations()[language.SimplifiedChinese]
	englishOf := map[model.MessageID]string{}
	for _, message := range scanSource(t) {
		if other, seen := englishOf[message.id]; seen && other != message.english {
			t.Errorf("%s: %s is also the id of %q", message.at, message.id, other)
		}
		englishOf[message.id] = message.english

		translation := chinese[message.id]
		if translation == "" {
			t.Errorf("%s: no Chinese for %s: %q", message.at, message.id, message.english)
			continue
		}
		var want []string
		for i := range formatVerb.FindAllString(strings.ReplaceAll(message.english, "%%", ""), -1) {
			want = append(want, "{"+strconv.Itoa(i+1)+"}")
		}
		got := slices.Compact(slices.Sorted(slices.Values(parameterMark.FindAllString(translation, -1))))
		if !slices.Equal(got, want) {
			t.Errorf("%s: the Chinese of %s has the parameters %v, want %v", message.at, message.id, got, want)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(chinese)) {
		// A kind's name may reach model.Kind through a variable.
		if englishOf[id] == "" && !strings.HasPrefix(string(id), "kind.") {
			t.Errorf("no code uses %s", id)
		}
	}
}
