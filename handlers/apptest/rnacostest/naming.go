package rnacostest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
)

const instancePath = "/nacos/v1/ns/instance"

// Instance is one address of a service.
type Instance struct {
	// Address is host:port.
	Service, Address string
	// Weight is 1 when zero.
	Weight   float64
	Disabled bool
}

func (i Instance) form() (url.Values, error) {
	ip, port, err := net.SplitHostPort(i.Address)
	form := url.Values{
		"namespaceId": {Namespace}, "groupName": {Group}, "serviceName": {i.Service}, "ip": {ip}, "port": {port},
		// An ephemeral one would need a heartbeat every few seconds.
		"ephemeral": {"false"}, "enabled": {strconv.FormatBool(!i.Disabled)},
	}
	if i.Weight != 0 {
		form.Set("weight", fmt.Sprint(i.Weight))
	}
	return form, err
}

// Register adds an instance, or changes the one at its address.
func (r *RNacos) Register(ctx context.Context, instance Instance) error {
	return r.sendInstance(ctx, http.MethodPost, instance)
}

// Deregister removes an instance.
func (r *RNacos) Deregister(ctx context.Context, instance Instance) error {
	return r.sendInstance(ctx, http.MethodDelete, instance)
}

func (r *RNacos) sendInstance(ctx context.Context, method string, instance Instance) error {
	form, err := instance.form()
	if err == nil {
		_, err = r.send(ctx, method, r.URL+instancePath+"?"+form.Encode(), formType, nil)
	}
	return err
}
