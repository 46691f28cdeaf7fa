package console_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/catflap/catflap/db"
	"github.com/catflap/catflap/db/model"
	"github.com/catflap/catflap/handlers/agent"
	"github.com/catflap/catflap/handlers/apptest"
	"github.com/catflap/catflap/handlers/console/consoletest"
	"github.com/catflap/catflap/handlers/registry"
	"github.com/catflap/catflap/handlers/system"
)

// recordBusyDays logs three days of calls that rise and fall.
func recordBusyDays(app *apptest.App) {
	random := rand.New(rand.NewPCG(1, 2))
	tools := []string{"search_products", "get_order", "查询库存", "create_ticket", "list_invoices", "refund_order"}
	for hour := 72.0; hour > 0.01; hour -= random.ExpFloat64() / (40 + 32*math.Sin(hour/3.8)) {
		tool := min(int(random.ExpFloat64()*1.6), len(tools)-1)
		call := shopCall(tools[tool], model.OutcomeOK, time.Duration(hour*float64(time.Hour)))
		call.Micros = int64(8000 + random.ExpFloat64()*15000*float64(tool+1))
		if random.IntN(60) <= 2*tool {
			call.Outcome = model.BackendError
			call.Message = "the API answered HTTP 503 Service Unavailable"
		}
		app.Calls.Record(call)
	}
}

func TestTheOverviewAndTheLogsInABrowser(t *testing.T) {
	app := apptest.Start(t)
	app.Apply(`servers: [{uniqueKey: shop, name: Shop}]`)
	b := consoletest.NewBrowser(t, app)
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(
			ctx,
			emulation.SetTimezoneOverride,
			emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Shanghai"},
		)
		return err
	}))
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	apptest.Do(app, registry.SaveNamespace{Name: "quiet"})
	b.Inspect("overview-empty", "/overview?_ns=quiet")
	b.Sees("No client has called", "Try a tool")
	b.Inspect("calls-empty", "/calls")
	b.Sees("No calls yet")

	b.Inspect("usage-empty", "/usage")
	b.Sees("No usage in this period")

	recordBusyDays(app)
	for day := range 24 {
		for i, name := range []string{"deepseek-chat", "qwen-max", "gpt-4o", consoletest.Markup} {
			tokens := int64(9e5+6e5*math.Sin(float64(day+i))) >> (2 * i)
			apptest.Do(app, agent.RecordTokenUsage{
				ModelName: name, Day: model.Now().Add(-time.Duration(day) * 24 * time.Hour).Day(), Requests: tokens / 900,
				InputTokens: &tokens, OutputTokens: new(tokens / 4), Cost: new(float64(tokens<<(i*i)) / 1e6),
			})
		}
	}
	b.Inspect("usage", "/usage?_ns=public")
	b.Follow(".token-use tr:last-child a")
	b.Sees(consoletest.Markup, "All models")
	b.Inspect("overview-week", "/overview?_ns=public&period=7d")
	b.Inspect("overview", "/overview")
	b.Do(chromedp.SendKeys(chromedp.CSS(".chart-plot > svg"), kb.ArrowLeft))
	tip := b.Text(".chart-tip")
	if !strings.Contains(tip, "Succeeded") {
		t.Errorf("the chart's tip reads %q", tip)
	}
	b.Screenshot("overview-tip")
	b.Follow(`.ranking[data-tone="bad"] a`)
	b.Sees("HTTP 503", "Clear the filters")
	b.Inspect("calls", "/calls")

	b.Follow("#live")
	b.Do(chromedp.SendKeys(chromedp.CSS("#field-tool"), consoletest.Markup+kb.Enter))
	b.Sees("Nothing matches", "Pause")
	marked := shopCall(consoletest.Markup, model.BackendError, 0)
	marked.Actor = consoletest.Markup
	marked.Message = consoletest.Markup
	marked.Result = consoletest.Markup
	marked.Arguments = `{"query":"猫粮 <b>","limit":12345678901234567890}`
	id := logCall(app, marked)
	b.Sees(consoletest.Markup, "Export")
	if path := b.Path(); !strings.Contains(path, "live=1") || !strings.Contains(path, "tool=") ||
		strings.Contains(path, "server=") {
		t.Errorf("the filters led to %s", path)
	}
	// Selecting text holds a live log still, so leaving the page cuts no request short.
	consoletest.Run(
		b,
		chromedp.PollFunction[bool](
			`() => (getSelection().selectAllChildren(document.querySelector("h1")), !document.querySelector(".htmx-request"))`,
		),
	)
	b.Inspect("call", fmt.Sprint("/calls/", id))
	b.Sees(consoletest.Markup, `"limit": 12345678901234567890`)
	b.Inspect("call-bare", fmt.Sprint("/calls/", id-1))
	b.Inspect("call-retention", "/calls/retention")
	b.Submit("days", "14")
	b.Sees("Saved the retention")
	replayed := shopCall("web_search_knowledge", model.OutcomeOK, 0)
	replayed.Server = "nekobot"
	replayed.Arguments = `{"query":"猫粮"}`
	b.Open(fmt.Sprint("/calls/", logCall(app, replayed)))
	b.Follow(".page-header .primary")
	if !consoletest.Run(
		b,
		chromedp.Evaluate[bool](`[...document.querySelectorAll("main .input")].some(field => field.value === "猫粮")`),
	) {
		t.Errorf("%s lacks the call's argument", b.Path())
	}
	b.Inspect("overview-hour", "/overview?period=24h&server=nekobot")
	b.Open("/overview?period=1h")
	b.Sees("Busiest tools")

	b.Open("/calls?until=2020-01-01T00:00:00Z")
	shown := consoletest.Run(b, chromedp.Evaluate[string](`document.querySelector("#field-until").value`))
	if shown != "2020-01-01T08:00" {
		t.Errorf("midnight UTC is shown in Shanghai as %s", shown)
	}
	b.Screenshot("calls-no-match")
	b.Fill("outcome", "backend_error")
	consoletest.Run(
		b,
		chromedp.Evaluate[bool](
			`(picker => (picker.value = "2099-01-01T08:00", picker.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("#field-until"))`,
		),
	)
	b.Sees("HTTP 503")
	path := b.Path()
	if !strings.Contains(path, "until=2099-01-01T00%3A00%3A00Z") {
		t.Errorf("the picker led to %s", path)
	}

	apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
		return tx.AddAuditEntry(&model.AuditEntry{
			At: model.Now(), Server: "shop", Actor: consoletest.Markup, Door: model.DoorHTTP, Operation: "web_add_memory", Subject: consoletest.Markup,
		})
	}))
	app.Apply(strings.Replace(auditedShop, "shop\n", "audited\n", 1))
	operate(t, app, "registry_set_switch", `{"server":"audited","tool":"refund","enabled":false}`)
	b.Inspect("audit", "/audit?actor=cli")
	b.Open("/audit?operation=web_add_memory")
	b.Follow(".log-subject a")
	b.Sees(consoletest.Markup, "Clear the filters")
}

func TestBackupsInABrowser(t *testing.T) {
	app := apptest.Start(t)
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Inspect("backups-empty", "/backups")
	apptest.Do(app, system.SetBackupSchedule{Keep: new(30)})
	b.Submit()
	b.Sees("changed by someone else")
	b.Open("/backups")
	b.Fill("keep", "3")
	b.Click("[name=enabled][type=checkbox]")
	b.Submit()
	b.Sees("Saved the schedule", "The schedule is off")
	got := apptest.Do(app, system.GetBackups{}).Schedule
	if got != (model.BackupSchedule{EveryHours: 24, Keep: 3}) {
		t.Errorf("%+v", got)
	}

	const runNow = `.page-header [action$="/run"] button`
	apptest.Check(t, os.WriteFile(app.Store.BackupFolder(), nil, 0o600))
	b.Follow(runNow)
	b.Sees("The last backup failed", "not a directory")
	b.Screenshot("backups-failed")
	b.Open("/overview")
	b.Sees("The last backup failed")
	apptest.Check(t, os.Remove(app.Store.BackupFolder()))

	// Another process's backup is followed to its end.
	setRun := func(state model.BackupState) {
		apptest.Check(t, app.Store.Write(t.Context(), func(tx *db.Tx) error {
			return tx.SetBackupRun(
				model.BackupRun{
					State:         state,
					StartedAt:     model.Now(),
					UpdatedAt:     model.Now(),
					Bytes:         300 << 20,
					ExpectedBytes: 1 << 30,
				},
			)
		}))
	}
	setRun(model.BackupCopying)
	b.Open("/backups")
	b.Sees("300 MiB / 1 GiB")
	b.Screenshot("backups-running")
	setRun(model.BackupDone)
	b.Sees("The last backup is not in this folder")

	b.Follow(runNow)
	b.Sees("saved and verified", "By hand", "catflap restore")
	// As for a backup from before the first administrator.
	saved := apptest.Do(app, system.GetBackups{}).Files[0].Name
	apptest.Check(t, app.Store.Vault().SaveRecoveryKey(filepath.Join(app.Store.BackupFolder(), saved+db.KeyFileSuffix)))
	b.Inspect("backups", "/backups")
	b.Sees("Recovery key")
	b.Follow("#saved-backups .actions a")
	b.Sees("Backups left: 0")
	b.Submit()
	b.Sees("Deleted manual-", "No saved backups yet")
}

func TestALogLeavesTheKeyboardAloneAndExportsWhatIsTyped(t *testing.T) {
	app := apptest.Start(t)
	id := logCall(app, shopCall("search", model.OutcomeOK, 0))
	b := consoletest.NewBrowser(t, app)
	b.SignIn(consoletest.AddUser(app, "admin", model.Administrator))
	b.Open("/calls?live=1&server=shop")
	b.Do(chromedp.SendKeys(chromedp.CSS(fmt.Sprint("#call-", id)), kb.Tab))
	logCall(app, shopCall("refund", model.OutcomeOK, 0))
	polls := consoletest.Run(b, chromedp.Evaluate[bool](`(() => {
		const poller = document.querySelector("[data-follows]");
		htmx.ajax("GET", poller.getAttribute("hx-get"), {source: poller});
		return poller.matches(".htmx-request");
	})()`))
	if polls {
		t.Error("the rows are redrawn under the keyboard")
	}

	b.Open("/calls")
	consoletest.Run(b, chromedp.Evaluate[bool](`(addEventListener("click", (event) => {
		event.preventDefault();
		window.exported = event.target.closest("a").search;
	}), true)`))
	b.Do(chromedp.SendKeys(chromedp.CSS("#field-tool"), "refund"))
	b.Click("#export-csv")
	b.Until(`window.exported === "?tool=refund&format=csv"`)
}
