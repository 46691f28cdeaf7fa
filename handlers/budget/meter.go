package budget

import (
	"context"
	"io"

	"github.com/catflap/catflap/db/model"
)

// startSize is how much of a message is read before room is made for the largest. Most end sooner,
// and so never queue behind the large ones.
const startSize = 512 << 10

// Meter reads messages of unknown length. When one turns out to be large, it stops reading until
// there is room.
type Meter struct {
	ctx    context.Context
	source io.Reader
	// payer is asked only once a message is no longer small.
	payer func() model.Principal
	lease *Lease

	// read counts the bytes of the current message.
	read           int
	started, large bool
	err            error
}

// NewMeter meters a stream. The caller calls End when it has read a message, and Release when it has
// passed that on or stops reading.
func NewMeter(ctx context.Context, source io.Reader, payer func() model.Principal) *Meter {
	return &Meter{ctx: ctx, source: source, payer: payer}
}

func (m *Meter) Read(into []byte) (int, error) {
	if m.err == nil {
		m.err = m.makeRoom()
	}
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.source.Read(into)
	m.read += n
	return n, err
}

func (m *Meter) makeRoom() (err error) {
	switch {
	case m.large:
	case m.read > startSize:
		err = m.currentLease().Expect(m.ctx, MaxMessage)
		m.large = err == nil
		m.giveStart()
	case m.read > Small && !m.started:
		err = starts.Take(m.ctx, m.currentLease().Owner(), startSize)
		m.started = err == nil
	}
	return err
}

func (m *Meter) currentLease() *Lease {
	if m.lease == nil && m.payer != nil {
		m.lease = &Lease{Principal: m.payer()}
	}
	return m.lease
}

// End keeps room for the message that was read, and no more.
func (m *Meter) End(size int) error {
	if m.err == nil && (size > Small || m.large) {
		m.err = m.currentLease().Expect(m.ctx, size)
	}
	m.giveStart()
	m.read = 0
	m.large = false
	return m.err
}

// Release gives back the room of the last message.
func (m *Meter) Release() {
	m.giveStart()
	if m.lease != nil {
		m.lease.Release()
		m.lease = nil
	}
}

func (m *Meter) giveStart() {
	if m.started {
		m.started = false
		starts.Give(m.lease.Owner(), startSize)
	}
}

// ReadAll reads one message of unknown length, which then counts against the lease. Of one that is too
// large it returns MaxMessage+1 bytes.
func ReadAll(ctx context.Context, source io.Reader, lease *Lease) ([]byte, error) {
	meter := Meter{ctx: ctx, source: io.LimitReader(source, MaxMessage+1), lease: lease}
	message, err := io.ReadAll(&meter)
	if err != nil {
		meter.giveStart()
		return nil, err
	}
	return message, meter.End(len(message))
}
