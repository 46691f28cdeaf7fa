package upstream

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object. Windows ends its processes when its handle closes, also if Catflap is killed.
type group struct {
	job   windows.Handle
	child *os.Process
}

func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		g.release()
		return nil, err
	}
	g.child = command.Process
	// This fails for a child that has already exited, and kill still reaches one outside the job.
	_ = g.child.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return g, nil
}

// terminate has no gentler way than kill.
func (g *group) terminate() { g.kill() }

func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.child.Kill()
}

func (g *group) release() { _ = windows.CloseHandle(g.job) }
