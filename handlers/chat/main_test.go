package chat_test

import (
	"os"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestMain(m *testing.M) { os.Exit(apptest.OnBothEngines(m)) }
