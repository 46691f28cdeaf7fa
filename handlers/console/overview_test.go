package console_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
)

func TestTheOverviewSumsItsPeriodAndLinksToTheCalls(t *testing.T) {
	app := apptest.Start(t)
	viewer := consoletest.As(t, app, model.Viewer)
	viewer.Get("/").LeadsTo("/overview")
	viewer.Get("/overview").Want(http.StatusOK, "No client has called").Lacks("Try a tool")
	for _, outcome := range []model.Code{model.OutcomeOK, model.OutcomeOK, model.OutcomeOK, model.Timeout} {
		app.Calls.Record(shopCall("search", outcome, time.Minute))
	}
	app.Calls.Record(shopCall("refund", model.OutcomeOK, 72*time.Hour))
	for _, period := range []string{"1h", "24h", "nonsense"} {
		viewer.Get("/overview?server=shop&period="+period).
			Want(
				http.StatusOK,
				"4 in all, of which 1 failed",
				"25% of calls",
				"<td>3</td><td>1</td>",
			).Lacks("refund", "NaN", "No client has called")
	}
	viewer.Get("/overview?server=shop&period=30d").
		Want(http.StatusOK, "5 in all", "/calls?kind=tool&amp;outcome=failed&amp;period=30d&amp;server=shop&amp;tool=search")
}

func TestUsageIsSummedByModelAndByDay(t *testing.T) {
	app := apptest.Start(t)
	viewer := consoletest.As(t, app, model.Viewer)
	record := func(name string, daysAgo int, input int64, cost float64) {
		day := model.Now().Add(-time.Duration(daysAgo) * 24 * time.Hour).Day()
		apptest.Do(
			app,
			agent.RecordTokenUsage{
				ModelName:    name,
				Day:          day,
				InputTokens:  &input,
				OutputTokens: new(input / 2),
				Cost:         &cost,
			},
		)
	}
	apptest.Do(app, agent.RecordTokenUsage{ModelName: "silent"})
	viewer.Get("/usage").Want(http.StatusOK, "1 reported no tokens", "No cost was recorded").Lacks("NaN")
	record("a/b", 1, 10_000, 1.5)
	record("a/b", 2, 20_000, 1000)
	record("tiny", 1, 10_000, 0.0004)
	record("retired", 40, 500, 0)

	viewer.Get(
		"/usage",
	).Want(
		http.StatusOK,
		"60,000 in all",
		">40K<",
		">30,000<",
		">75%<",
		">1,001.50<",
		">0.0004<",
		"<td>20,000</td><td>10,000</td>",
	).Lacks(
		"retired",
	)
	viewer.Get("/usage?period=90d").Want(http.StatusOK, "retired")
	viewer.Get("/usage?model=a%2Fb").Want(http.StatusOK, "45,000 in all").Lacks("tiny")
	viewer.Send(http.MethodGet, "/usage", "", "Accept-Language", "zh").Want(http.StatusOK, ">4万<")
	viewer.Get("/overview").Want(http.StatusOK, ">45K<", ">1,001.50<", "/usage?model=a%2Fb&amp;period=7d").Lacks("NaN")
}
