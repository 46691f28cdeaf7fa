package imports_test

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
)

func TestATableInGBKIsReadAndNoOtherIsTakenForIt(t *testing.T) {
	app := apptest.Start(t)
	saved := func(as encoding.Encoding, text string) string {
		file, err := as.NewEncoder().String(text)
		apptest.Check(t, err)
		return file
	}
	for as, text := range map[encoding.Encoding]string{
		charmap.Windows1252:     "Name;Stadt\nJürgen Größe;Köln\n",
		charmap.Windows1251:     "Имя;Отдел\nИван;Финансы\n",
		korean.EUCKR:            "이름,부서\n김민수,재무\n",
		japanese.ShiftJIS:       "名前,部署\n田中さん,経理\n",
		japanese.EUCJP:          "名前,部署\n田中さん,経理\n",
		traditionalchinese.Big5: "姓名,部門\n張三,財務\n",
	} {
		_, err := apptest.Try(app, files("staff.csv", saved(as, text)))
		apptest.WantCode(t, err, model.InvalidInput, "save it as UTF-8")
	}

	table := saved(simplifiedchinese.GBK, "姓名,部门\r\n张三,财务（上海）\r\n王喆,研发\r\n")
	report := apptest.Do(app, files("staff.csv", table))
	wantReport(t, report, "created document staff: it is not UTF-8, and was read as Chinese in GBK")
	var search agent.SearchKnowledge
	search.Query = "王喆"
	hits := apptest.Do(app, search).Results
	if len(hits) != 1 {
		t.Fatalf("the search found %+v", hits)
	}
	equal(t, "the text", hits[0].Preview, "姓名; 部门\n\n- 姓名: 张三; 部门: 财务（上海）\n- 姓名: 王喆; 部门: 研发")
}
