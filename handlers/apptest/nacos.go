package apptest

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// The one user of a Nacos.
const (
	NacosUser     = "reader"
	NacosPassword = "p&ss wörd=1"
)

// Nacos stands in for a registry that needs a sign-in. Its paths, parameters and replies follow
// r-nacos's openapi/auth.rs and openapi/naming/instance.rs, and Nacos's InstanceOpenApiController.
type Nacos struct {
	URL string
	v3  bool

	mu        sync.Mutex
	instances map[string][]string
	token     string
	down      bool
	signIns   int
}

// StartNacos runs one that has only the v1 API, as r-nacos, or only the v3 API, as Nacos 3.2.
func StartNacos(t testing.TB, v3 bool) *Nacos {
	n := &Nacos{v3: v3, instances: map[string][]string{}, token: rand.Text()}
	routes := http.NewServeMux()
	if v3 {
		routes.HandleFunc("POST /nacos/v3/auth/user/login", n.signIn)
		routes.HandleFunc("GET /nacos/v3/client/ns/instance/list", n.list(`{"code":0,"message":"success","data":[%s]}`))
	} else {
		routes.HandleFunc("POST /nacos/v1/auth/login", n.signIn)
		routes.HandleFunc("GET /nacos/v1/ns/instance/list",
			n.list(`{"clusters":"","cacheMillis":10000,"hosts":[%s],"checksum":null}`))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.down {
			http.Error(w, "server is DOWN now", http.StatusServiceUnavailable)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	n.URL = server.URL
	return n
}

func (n *Nacos) signIn(w http.ResponseWriter, r *http.Request) {
	n.signIns++
	if r.PostFormValue("username") != NacosUser || r.PostFormValue("password") != NacosPassword {
		http.Error(w, "unknown user!", http.StatusForbidden)
		return
	}
	fmt.Fprintf(w, `{"accessToken":%q,"tokenTtl":18000,"globalAdmin":false,"username":%q}`, n.token, NacosUser)
}

// tokenOf prefers the header to the query. r-nacos takes the whole header as the token, and Nacos what follows Bearer.
func (n *Nacos) tokenOf(r *http.Request) string {
	header := r.Header.Get("Authorization")
	token, isBearer := strings.CutPrefix(header, "Bearer ")
	switch {
	case n.v3 && isBearer:
		return token
	case !n.v3 && header != "":
		return header
	default:
		return r.URL.Query().Get("accessToken")
	}
}

func (n *Nacos) list(format string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if n.tokenOf(r) != n.token {
			http.Error(w, `{"status":403,"error":"Forbidden","message":"unknown user!"}`, http.StatusForbidden)
			return
		}
		if r.FormValue("serviceName") == "" {
			http.Error(w, "serviceName is invalid", http.StatusInternalServerError)
			return
		}
		service := r.FormValue("namespaceId") + "/" + r.FormValue("groupName") + "/" + r.FormValue("serviceName")
		fmt.Fprintf(w, format, strings.Join(n.instances[service], ","))
	}
}

// NacosInstance is an instance as a registry lists it.
func NacosInstance(address string, weight float64, healthy, enabled bool) string {
	ip, port, _ := net.SplitHostPort(address)
	return fmt.Sprintf(
		`{"ip":%q,"port":%s,"weight":%.1f,"healthy":%t,"enabled":%t,"ephemeral":true,"clusterName":"DEFAULT",`+
			`"metadata":{}}`,
		ip, port, weight, healthy, enabled)
}

func (n *Nacos) locked(change func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change()
}

// Set replaces the instances of "namespace/group/name".
func (n *Nacos) Set(service string, instances ...string) {
	n.locked(func() { n.instances[service] = instances })
}

// SetDown makes every request fail, or work again.
func (n *Nacos) SetDown(down bool) { n.locked(func() { n.down = down }) }

// ForgetTokens does what a restart may.
func (n *Nacos) ForgetTokens() { n.locked(func() { n.token = rand.Text() }) }

// SignIns counts the attempts to sign in.
func (n *Nacos) SignIns() (count int) {
	n.locked(func() { count = n.signIns })
	return count
}

// Token is what signing in gives.
func (n *Nacos) Token() (token string) {
	n.locked(func() { token = n.token })
	return token
}
