package model

// Nacos is the r-nacos or Nacos in which a namespace's services are looked up.
type Nacos struct {
	Namespace   string   `json:"-"`
	URL         string   `json:"url" jsonschema:"required,minLength=1,maxLength=2000" doc:"Address of its open API, such as http://nacos.internal:8848. Without a path, /nacos is added."`
	NamespaceID string   `json:"namespaceId,omitzero" jsonschema:"maxLength=128" doc:"The namespace there; the one named like this namespace when empty."`
	Username    string   `json:"username,omitzero" jsonschema:"maxLength=200" doc:"Empty for a registry that needs no sign-in."`
	Password    string   `json:"password,omitzero" jsonschema:"maxLength=1024" doc:"Stored encrypted, and read as ********."`
	Refresh     Duration `json:"refresh,omitzero" doc:"How often each service is read again; 5s when empty."`
	// SealedURL holds what the masks in URL stand for.
	SealedURL []byte `json:"-"`
	// Sealed is the stored password.
	Sealed []byte `json:"-"`
}

// ServiceKey names the service that a route calls.
type ServiceKey struct {
	Namespace string `json:"-"`
	Group     string `json:"group,omitzero" jsonschema:"maxLength=128" doc:"A route's serviceGroup; DEFAULT_GROUP when empty."`
	Name      string `json:"name" jsonschema:"required,minLength=1,maxLength=512" doc:"A route's serviceName."`
}

func (k ServiceKey) String() string { return k.Group + "/" + k.Name }

// FixedService is a service whose addresses are listed, not looked up.
type FixedService struct {
	ServiceKey
	Addresses []string `json:"addresses" jsonschema:"required,minItems=1,maxItems=1000" doc:"Each host:port, optionally with a weight: 10.0.0.7:8080 weight=3."`
}

// Instance is one address of a service.
type Instance struct {
	Address string  `json:"address"`
	Weight  float64 `json:"weight"`
	// Unreachable is set for a while after a connection to it has failed.
	Unreachable bool `json:"unreachable,omitzero"`
}

// ServiceState is what one process knows of a service.
type ServiceState struct {
	Instances []Instance `json:"instances"`
	// ReadAt is when the registry last answered.
	ReadAt Time `json:"readAt,omitzero"`
	// Problem says why Instances is old or empty.
	Problem string `json:"problem,omitzero"`
	// Reason is Problem in a form that can be translated.
	Reason Phrase `json:"-"`
}
