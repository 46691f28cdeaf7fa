package handlers_test

import (
	"os"
	"testing"

	"github.com/catflap/catflap/handlers/apptest"
)

func TestMain(m *testing.M) { os.Exit(apptest.OnBothEngines(m)) }
