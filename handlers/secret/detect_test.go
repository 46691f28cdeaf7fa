package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/catflap/catflap/db/model"
)

// In each case, what is between « and » is to be hidden, and nothing else.
var (
	secretsInURLs = []string{
		"https://hooks.slack.com/services/«T024BE7LD»/«B01ABC2DE3F»/«kQ7vZp2LxW9mRt4YbN8cHs3J»",
		"https://discord.com/api/webhooks/«1029384756102938475»/«aB3-xK9_mQ2vL7pZ4wR8nT5yC1»",
		"https://open.feishu.cn/open-apis/bot/v2/hook/«0f8fad5b-d9cb-469f-a165-70867728950e»",
		"https://api.telegram.org/bot123456:«AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw»/sendMessage",
		"https://h.test/weather?q={{city}}&appid=«b6907d289e10d714a6e88b30761fae22»&units=metric",
		"https://h.test/weather?appid=«owm4key»", "https://h.test/api/run?code=«Zx8/kQ2+vLp9Wm4Rt7Yb==»",
		"https://h.test/x?anything=«9fK2mQ7xLp4ZvB8wRt3N»", "https://h.test/rnacos/mcp/shop/«my-key»",
		"https://h.test/rnacos/mcp/sse/shop/«letmein»", "https://me:«pw»@h.test/",
		"https://h.test/rnacos/mcp/sse/shop", "https://h.test/rnacos/mcp/shop/{{key}}",
		"https://h.test/v1/countries?code=US&appid=730&sort_key=created_at&fields=id,name,updatedAt",
		"https://h.test/repos/{{owner}}/{{repo}}/actions/required_workflows/{{x9k2QzW7vB4mXp1Lq8}}",
		"https://h.test/v2/DescribeDBClusterSnapshotAttributes/getOAuth2ClientConfiguration",
		"https://h.test/2010-04-01/internationalization/2024-01-15T10-30-00Z/1700000000000000000",
		"https://h.test/wiki/%E4%B8%AD%E5%8D%8E%E4%BA%BA%E6%B0%91%E5%85%B1%E5%92%8C%E5%9B%BD",
		"https://h.test/zhongguoyinhang/chaxunjiaoyijilu/kubernetes-sigs/x86_64-unknown-linux-gnu",
		"https://h.test/models/Meta-Llama-3.1-70B-Instruct-AWQ-INT4/claude-3-5-sonnet-20241022",
		"https://h.test/repos/o/r/hooks/{{id}}/deliveries/XMLHttpRequestUpload/listPublicSSHKeys",
		"https://d3k9x7q2m4z8w1v5b6.cloudfront.test/v1",
	}
	secretsInCommands = []string{
		"npx|--figmaKey=«figd»", "npx|--figmaKey|«figd»", "curl|-u|me:«pw»", "curl|--user=me:«pw»",
		"sh|-c|curl -u me:«pw» https://h.test", "x|AccountName=a;AccountKey=«abc/def==»;Suffix=core.windows.net",
		`x|--config|{"inner":"{\"apiKey\":\"«abc»\",\"n\":1}"}`, "x|«wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Lw2VxKp»",
		"x|«9fK2mQ7xLp4ZvB8wRt3N»", "npx|mcp-remote|https://h.test/rnacos/mcp/shop/«my-key»",
		"npx|-y|@modelcontextprotocol/server-sequential-thinking@2025.7.1|--sortKey=name",
		"uvx|awslabs.aws-documentation-mcp-server@latest|/Users/me/Library/ApplicationSupport/JetBrains/IdeaIC2024",
		"docker|run|-u|1000:1000|img@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
		"java|-XX:+UseG1GC|-XX:MaxRAMPercentage=75|org.springframework.boot.loader.PropertiesLauncher",
	}
)

var withoutBrackets = strings.NewReplacer("«", "", "»", "")

func bracketed(masked string, hidden []string) string {
	for _, piece := range hidden {
		masked = strings.Replace(masked, model.Masked, "«"+piece+"»", 1)
	}
	return masked
}

func TestSecretsAreFoundAndOrdinaryTextIsNot(t *testing.T) {
	for _, want := range secretsInURLs {
		got := bracketed(maskURL(newMarks(withoutBrackets.Replace(want)), nil, nil))
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, want := range secretsInCommands {
		masked, hidden := maskArguments(revealMarks(strings.Split(withoutBrackets.Replace(want), "|"), nil), nil, nil)
		got := bracketed(strings.Join(masked, "|"), hidden)
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRandomTokensAreRecognised(t *testing.T) {
	const lower, digits = "abcdefghijklmnopqrstuvwxyz", "0123456789"
	random := rand.New(rand.NewPCG(1, 2))
	upper := strings.ToUpper(lower)
	for _, alphabet := range []string{digits + "abcdef", lower + digits, lower + upper + digits + "-_", upper + "234567"} {
		for _, length := range []int{20, 32} {
			missed := 0
			for range 1000 {
				token := make([]byte, length)
				for i := range token {
					token[i] = alphabet[random.IntN(len(alphabet))]
				}
				if !holdsToken(string(token)) {
					missed++
				}
			}
			t.Logf("%d of %q: missed %d in 1000", length, alphabet, missed)
			if missed > 30 {
				t.Fail()
			}
		}
	}
}

func TestPlainUncoversOnlyWhatItNames(t *testing.T) {
	const id = "0f8fad5b-d9cb-469f-a165-70867728950e"
	address := "https://h.test/" + id + "?org=9fK2mQ7xLp4ZvB8wRt3N&token=t"
	_, hidden := maskURL(newMarks(address), []string{id}, Plain{id, "org"})
	if !slices.Equal(hidden, []string{"t"}) {
		t.Errorf("hid %q", hidden)
	}
	if (Plain{"x-token"}).check("headers", map[string]string{"X-Token": model.Masked}) == nil {
		t.Error("a stored secret was declared plain without being entered again")
	}
	if (Plain{"misspelt"}).check("headers", nil, address) == nil {
		t.Error("an entry that matches nothing was accepted")
	}
}

func TestLoggedBodiesLoseTokensAndKeepIDs(t *testing.T) {
	got := MaskJSON(`{"id":"0f8fad5b-d9cb-469f-a165-70867728950e","a":"use 9fK2mQ7xLp4ZvB8wRt3N","figmaKey":"f"}`, 999)
	if got != `{"id":"0f8fad5b-d9cb-469f-a165-70867728950e","a":"use ********","figmaKey":"********"}` {
		t.Error(got)
	}
}
