package site

import (
	"cmp"
	"net/http"
	"strings"
)

// ForAnyPage lets a web page of any origin call a handler, which must read no cookie and trust no address.
// It answers a preflight itself.
func (s *Site) ForAnyPage(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.CheckHost(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.Method == http.MethodOptions {
			answerPreflight(w, "GET, POST")
		} else {
			next(w, r)
		}
	}
}

// ForAllowedPages lets the pages that CheckOrigin allows call the paths under prefix, which must read no cookie.
// It answers their preflights itself.
func (s *Site) ForAllowedPages(prefix string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if origin == "" || !strings.HasPrefix(r.URL.Path, prefix) {
			next.ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Add("Vary", "Origin")
		refusal := cmp.Or(s.CheckHost(r), s.CheckOrigin(r))
		if refusal == nil {
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After")
		}
		switch {
		case r.Method != http.MethodOptions:
			next.ServeHTTP(w, r)
		case refusal != nil:
			http.Error(w, refusal.Error(), http.StatusForbidden)
		default:
			answerPreflight(w, "GET, POST, DELETE")
		}
	})
}

// answerPreflight allows any header: tools name their own, as Mcp-Param-* and for forwarding.
func answerPreflight(w http.ResponseWriter, methods string) {
	header := w.Header()
	header.Set("Access-Control-Allow-Methods", methods)
	header.Set("Access-Control-Allow-Headers", "Authorization, *") // The wildcard leaves Authorization out.
	header.Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}
