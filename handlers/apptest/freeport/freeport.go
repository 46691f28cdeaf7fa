// Package freeport finds loopback ports for programs that must be told theirs before they start.
package freeport

import (
	"io"
	"net"
	"strconv"
)

const host = "127.0.0.1"

// Port is a TCP port on loopback.
type Port int

func (p Port) String() string { return strconv.Itoa(int(p)) }

// Address is HOST:PORT.
func (p Port) Address() string { return net.JoinHostPort(host, p.String()) }

// Reserve keeps others off a port until the reservation is closed.
func Reserve() (port Port, reservation io.Closer, err error) {
	listener, err := net.Listen("tcp", Port(0).Address())
	if err != nil {
		return 0, nil, err
	}
	return Port(listener.Addr().(*net.TCPAddr).Port), listener, nil
}

// Find returns different ports that were free a moment ago.
func Find(count int) ([]Port, error) {
	ports := make([]Port, count)
	for i := range ports {
		port, reservation, err := Reserve()
		if err != nil {
			return nil, err
		}
		defer reservation.Close()
		ports[i] = port
	}
	return ports, nil
}

// Address is the HOST:PORT of one port that was free a moment ago.
func Address() (string, error) {
	ports, err := Find(1)
	if err != nil {
		return "", err
	}
	return ports[0].Address(), nil
}
