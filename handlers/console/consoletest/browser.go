package consoletest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/catflap/catflap/handlers/apptest"
)

// ScreenshotsVariable names the folder that screenshots are saved in. Unset, none are taken.
const ScreenshotsVariable = "CATFLAP_SCREENSHOTS"

const (
	stepTimeout  = 30 * time.Second
	pollInterval = 25 * time.Millisecond
)

// Browser is a person at the console in headless Chromium. Any error in the browser's console,
// such as a violation of the content security policy, fails the test.
type Browser struct {
	t   *testing.T
	ctx context.Context
	url string
}

// NewBrowser starts Chromium for a Catflap's console, or skips the test when there is none.
func NewBrowser(t *testing.T, app *apptest.App) *Browser {
	t.Helper()
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CATFLAP_CHROMIUM"), "chromium"))
	apptest.Need(t, "Chromium, on PATH or named by CATFLAP_CHROMIUM", err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium's sandbox refuses to run as root.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	messages := chromedp.Console(ctx)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err == nil && isFault(message) {
				t.Errorf("the browser reported %s (%s)", message, message.URL)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-drained
	})
	b := &Browser{t: t, ctx: ctx, url: app.URL}
	b.Do(chromedp.EmulateViewport(1280, 800), colorScheme("light"), acceptLanguage("en"))
	return b
}

// isFault excuses a page's own 4xx status, which is how a refused form is answered.
func isFault(m chromedp.ConsoleMessage) bool {
	refusal := m.Source == "network" && strings.Contains(m.Text, "status of 4") && !strings.Contains(m.URL, "/static/")
	otherSitesIcon := strings.HasSuffix(m.URL, "/favicon.ico")     // The console names an icon of its own.
	busyMachine := strings.Contains(m.Text, "slow init functions") // Gitea's pages log that as an error.
	return (m.Type == chromedp.ConsoleError || m.IsException()) && !refusal && !otherSitesIcon && !busyMachine
}

// Do runs any chromedp steps.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Run(b, chromedp.Steps(steps...))
}

// Run runs a chromedp action that yields a value.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("browser: %v", err)
	}
	return value
}

// Open goes to a console path.
func (b *Browser) Open(path string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(b.url + path))
}

// SignIn signs in a user made by AddUser.
func (b *Browser) SignIn(name string) {
	b.t.Helper()
	b.Open("/sign-in")
	b.Submit("name", name, "password", Password)
}

// Path is the console path and query that the browser is at, without the namespace.
func (b *Browser) Path() string {
	b.t.Helper()
	return withoutNamespaces(strings.TrimPrefix(Run(b, chromedp.Location()), b.url))
}

// Click clicks what a CSS selector finds, and stays on the page.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Follow clicks a link or button, and waits for the page that it leads to.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return err
	}))
}

// Fill sets the page's fields from pairs of name and value. Tick a box or radio button with Click.
func (b *Browser) Fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i+1 < len(pairs); i += 2 {
		b.Do(chromedp.SetValue(chromedp.CSS(fmt.Sprintf("main [name=%q]", pairs[i])), pairs[i+1]))
	}
}

// Submit fills fields as Fill does, and sends the page's first form.
func (b *Browser) Submit(pairs ...string) {
	b.t.Helper()
	b.Fill(pairs...)
	b.Follow("main .form [type=submit]")
}

// Text is the text of what a CSS selector finds.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Run(b, chromedp.Text(chromedp.CSS(selector)))
}

// Sees waits until the page shows each text.
func (b *Browser) Sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if err := b.await("document.body.innerText.includes(" + scriptString(text) + ")"); err != nil {
			b.t.Fatalf("%s does not show %q (%v), but:\n%s", b.Path(), text, err, b.Text("body"))
		}
	}
}

// Until waits until a JavaScript expression is true.
func (b *Browser) Until(expression string) {
	b.t.Helper()
	if err := b.await(expression); err != nil {
		b.t.Fatalf("at %s, %s: %v", b.Path(), expression, err)
	}
}

// await asks afresh each time: just after a navigation, chromedp's own polling may still address the old page.
func (b *Browser) await(expression string) error {
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	for {
		holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](expression))
		if err == nil && holds {
			return nil
		}
		select {
		case <-ctx.Done():
			if err != nil {
				return err
			}
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

func scriptString(text string) string {
	quoted, _ := json.Marshal(text) // Tests look for valid text.
	return string(quoted)
}

// Inspect opens a page in Chinese and then in English, and runs Screenshot on both.
func (b *Browser) Inspect(name, path string) {
	b.t.Helper()
	for _, language := range []string{"zh", "en"} {
		b.Do(acceptLanguage(language))
		b.Open(path)
		b.Screenshot(name + "-" + language)
	}
}

// Screenshot checks that the page fits a phone, and saves it as NAME-phone, -dark and -light.png.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(390, 780))
	if Run(b, chromedp.Evaluate[bool]("document.documentElement.scrollWidth > innerWidth")) {
		b.t.Errorf("%s scrolls sideways on a phone", b.Path())
	}
	b.save(name+"-phone", "light")
	b.Do(chromedp.EmulateViewport(1280, 800))
	b.save(name+"-dark", "dark")
	b.save(name+"-light", "light")
}

func (b *Browser) save(name, scheme string) {
	b.t.Helper()
	folder := os.Getenv(ScreenshotsVariable)
	if folder != "" {
		b.Do(colorScheme(scheme))
		if err := os.MkdirAll(folder, 0o750); err != nil {
			b.t.Fatal(err)
		}
		picture := Run(b, chromedp.FullScreenshot(100))
		if err := os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}

// colorScheme also stills transitions, which a screenshot would catch half-way.
func colorScheme(scheme string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(
			ctx,
			emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
				{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
			}},
		)
		return err
	})
}

func acceptLanguage(language string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{
			Headers: network.Headers{"Accept-Language": language},
		})
		return err
	})
}
