//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"

	discovery "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"
)

// As kube-apiserver has them.
const (
	bookmarkEvery = time.Minute
	compressFrom  = 128 << 10
)

// A server answers for a store as an API server does, on loopback.
type server struct {
	*httptest.Server
	store   *store
	isPlain bool
	// What is left of each List that has another page, by its token.
	remainders sync.Map
}

type remainder struct {
	items   []item
	version int
}

func serve(store *store, isPlain bool) *server {
	s := &server{store: store, isPlain: isPlain}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api", s.discovery(""))
	mux.HandleFunc("GET /apis", s.discovery("apps", "batch"))
	for _, r := range store.resources {
		prefix := "GET /apis/" + r.apiVersion()
		if r.group == "" {
			prefix = "GET /api/v1"
		}
		mux.HandleFunc(prefix+"/"+r.plural, s.collection(r))
		mux.HandleFunc(prefix+"/namespaces/{namespace}/"+r.plural, s.collection(r))
	}
	mux.HandleFunc("/", refuse)
	s.Server = httptest.NewUnstartedServer(mux)
	if isPlain {
		s.Start()
	} else {
		s.EnableHTTP2 = true
		s.StartTLS()
	}
	return s
}

// refuse ends the run, as a client that gets less than a real server gives would do less work.
func refuse(_ http.ResponseWriter, request *http.Request) {
	log.Fatalf("the mock can't answer %s %s", request.Method, request.URL)
}

func (s *server) writeKubeconfig(path string) {
	cluster := &clientapi.Cluster{Server: s.URL}
	if !s.isPlain {
		cluster.CertificateAuthorityData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	}
	check(clientcmd.WriteToFile(clientapi.Config{
		Clusters:       map[string]*clientapi.Cluster{"mock": cluster},
		AuthInfos:      map[string]*clientapi.AuthInfo{"mock": {}},
		Contexts:       map[string]*clientapi.Context{"mock": {Cluster: "mock", AuthInfo: "mock"}},
		CurrentContext: "mock",
	}, path))
}

func (s *server) discovery(groups ...string) http.HandlerFunc {
	list := discovery.APIGroupDiscoveryList{
		TypeMeta: metav1.TypeMeta{Kind: "APIGroupDiscoveryList", APIVersion: "apidiscovery.k8s.io/v2"},
	}
	for _, group := range groups {
		version := discovery.APIVersionDiscovery{Version: "v1", Freshness: discovery.DiscoveryFreshnessCurrent}
		for _, r := range s.store.resources {
			if r.group == group {
				version.Resources = append(version.Resources, r.discovery())
			}
		}
		list.Items = append(list.Items, discovery.APIGroupDiscovery{
			ObjectMeta: metav1.ObjectMeta{Name: group},
			Versions:   []discovery.APIVersionDiscovery{version},
		})
	}
	body := must(json.Marshal(list))
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList")
		w.Write(body)
	}
}

func (r *resource) discovery() discovery.APIResourceDiscovery {
	scope := discovery.ScopeCluster
	if r.isNamespaced {
		scope = discovery.ScopeNamespace
	}
	return discovery.APIResourceDiscovery{
		Resource:         r.plural,
		SingularResource: strings.ToLower(r.kind),
		ResponseKind:     &metav1.GroupVersionKind{Group: r.group, Version: "v1", Kind: r.kind},
		Scope:            scope,
		Verbs:            []string{"list", "watch"},
		Subresources:     []discovery.APISubresourceDiscovery{{Subresource: "status"}},
	}
}

func (s *server) collection(r *resource) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		namespace, fields := request.PathValue("namespace"), request.FormValue("fieldSelector")
		name, isByName := strings.CutPrefix(fields, "metadata.name=")
		if request.FormValue("labelSelector") != "" || (fields != "" && !isByName) {
			refuse(w, request)
		}
		selects := func(k key) bool {
			return (namespace == "" || k.namespace == namespace) && (!isByName || k.name == name)
		}
		w.Header().Set("Content-Type", "application/json")
		if isWatch, _ := strconv.ParseBool(request.FormValue("watch")); isWatch {
			s.watch(w, request, r, selects)
		} else {
			s.list(w, request, r, selects)
		}
	}
}

func (s *server) list(w http.ResponseWriter, request *http.Request, r *resource, selects func(key) bool) {
	var page remainder
	if token := request.FormValue("continue"); token == "" {
		page.items, page.version = s.store.snapshot(r, selects)
	} else if stored, ok := s.remainders.Load(token); ok {
		page = stored.(remainder)
	} else {
		refuse(w, request)
	}
	metadata := metav1.ListMeta{ResourceVersion: strconv.Itoa(page.version)}
	if limit, _ := strconv.Atoi(request.FormValue("limit")); limit > 0 && limit < len(page.items) {
		metadata.Continue = rand.Text()
		s.remainders.Store(metadata.Continue, remainder{page.items[limit:], page.version})
		page.items = page.items[:limit]
	}

	var body bytes.Buffer
	fmt.Fprintf(&body, `{"kind":"%sList","apiVersion":%q,"metadata":%s,"items":[`, r.kind, r.apiVersion(), must(json.Marshal(metadata)))
	for i, it := range page.items {
		if i > 0 {
			body.WriteByte(',')
		}
		body.Write(it.json)
	}
	body.WriteString("]}\n")

	var out io.Writer = w
	if !s.isPlain && body.Len() >= compressFrom && strings.Contains(request.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		compressor := must(gzip.NewWriterLevel(w, gzip.BestSpeed))
		defer compressor.Close()
		out = compressor
	}
	body.WriteTo(out)
}

func (s *server) watch(w http.ResponseWriter, request *http.Request, r *resource, selects func(key) bool) {
	version, err := strconv.Atoi(request.FormValue("resourceVersion"))
	if err != nil || version == 0 {
		refuse(w, request)
	}
	var end, bookmarks <-chan time.Time
	if seconds, err := strconv.Atoi(request.FormValue("timeoutSeconds")); err == nil {
		end = time.After(time.Duration(seconds) * time.Second)
	}
	if request.FormValue("allowWatchBookmarks") == "true" {
		bookmarks = time.Tick(bookmarkEvery)
	}
	send := func(verb string, object []byte) {
		fmt.Fprintf(w, `{"type":%q,"object":{"kind":%q,"apiVersion":%q,%s}`+"\n", verb, r.kind, r.apiVersion(), object[1:])
	}
	for {
		changes, reached, changed, err := s.store.since(r, version)
		if err != nil {
			const expired = `{"kind":"Status","apiVersion":"v1","status":"Failure","message":%q,"reason":"Expired","code":410}`
			fmt.Fprintf(w, `{"type":"ERROR","object":`+expired+"}\n", err)
			return
		}
		for _, c := range changes {
			if selects(c.key) {
				send(c.verb, c.json)
			}
		}
		version = reached
		w.(http.Flusher).Flush()
		select {
		case <-changed:
		case <-bookmarks:
			send("BOOKMARK", fmt.Appendf(nil, `{"metadata":{"resourceVersion":"%d"}}`, version))
		case <-end:
			return
		case <-request.Context().Done():
			return
		}
	}
}
