package meaning_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/catflap/catflap/handlers/apptest"
)

// question is answered by one memory, or by none.
type question struct{ memory, text string }

func readQuestions(t *testing.T) (questions []question) {
	file, err := os.ReadFile("testdata/paraphrases.txt")
	apptest.Check(t, err)
	for line := range strings.Lines(string(file)) {
		if memory, text, ok := strings.Cut(strings.TrimSpace(line), "|"); ok {
			questions = append(questions, question{memory, text})
		}
	}
	return questions
}

// otherMemories are 400 that answer none of the questions.
func otherMemories() (memories []string) {
	for _, language := range [][2]string{{
		`The user's neighbour |A former classmate |The landlord |The new intern |A visiting consultant |The ` +
			`receptionist |The user's cousin |A supplier |The product manager |A friend from the choir `,
		`lent out a ladder last week.|asked for the slides.|collects old stamps.|lost a scarf on the bus.|is ` +
			`repainting the kitchen.|sent a thank-you card.|wants the meeting room changed.|broke the stapler.|has ` +
			`taken up pottery.|found a typo on the home page.|forgot to sign the form.|recommended a plumber.|is ` +
			`away until Monday.|needs a second monitor.|won a raffle.|complained about the noise.|drew a diagram ` +
			`of the modules.|ordered new curtains.|volunteers at the library.|renamed the shared folder.`,
	}, {
		`用户的邻居|一位老同学|房东|新来的实习生|外聘顾问|前台|用户的表哥|一家供应商|产品经理|合唱团的朋友`,
		`上周借走了梯子。|想要那份幻灯片。|收集旧邮票。|在公交车上丢了围巾。|正在粉刷厨房。|寄来一张感谢卡。|想换一间会议室。|` +
			`弄坏了订书机。|开始学陶艺。|发现首页有个错字。|忘了在表格上签名。|介绍了一位水管工。|下周一才回来。|` +
			`需要第二台显示器。|抽奖中了一等奖。|抱怨噪音太大。|画了一张模块示意图。|订了新窗帘。|在图书馆做志愿者。|给共享文件夹改了名。`,
	}} {
		for who := range strings.SplitSeq(language[0], "|") {
			for what := range strings.SplitSeq(language[1], "|") {
				memories = append(memories, who+what)
			}
		}
	}
	return memories
}

// relevance counts the questions whose memory is among five hits, and the hits for those that have none.
type relevance struct{ english, chinese, strays int }

func measureRelevance(app *apptest.App, questions []question) (r relevance) {
	for _, q := range questions {
		found, _ := recall(app, q.text)
		switch {
		case q.memory == "":
			r.strays += len(found)
		case !slices.Contains(found, q.memory):
		case utf8.RuneCountInString(q.text) == len(q.text):
			r.english++
		default:
			r.chinese++
		}
	}
	return r
}

func rememberAll(app *apptest.App, questions []question) {
	for _, q := range questions {
		if q.memory != "" {
			remember(app, q.memory)
		}
	}
	for _, memory := range otherMemories() {
		remember(app, memory)
	}
}

func TestARealModelFindsMemoriesAskedForInOtherWords(t *testing.T) {
	if apptest.Location(t).URL != "" {
		t.Skip("the model is slow, and does the same for either engine")
	}
	url := os.Getenv("CATFLAP_EMBEDDING_URL")
	if url == "" {
		url = startLlama(t)
	}
	patience = 10 * time.Minute
	app := apptest.Start(t)
	questions := readQuestions(t)
	rememberAll(app, questions)
	without := measureRelevance(app, questions)
	choose(app, addModel(app, cmp.Or(os.Getenv("CATFLAP_EMBEDDING_MODEL"), "local"), url))
	status := settled(t, app)
	with := measureRelevance(app, questions)
	t.Logf("of 50 and 50, keywords found %+v, and with meaning %+v; the floor is %v", without, with, status.Floor)
	if with.english+with.chinese < without.english+without.chinese+60 || with.strays > without.strays {
		t.Error("want 60 more found, and no more hits for the 20 questions that have no answer")
	}
}
