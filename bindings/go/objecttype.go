package jobcond

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"jobcond/internal/project"
)

// A GroupKind names a kind of object, in any version. The core group is "".
type GroupKind struct {
	Group, Kind string
}

// objectType is an object's apiVersion and kind. One that it doesn't state is "".
type objectType struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
}

func (t objectType) isKnown() bool {
	return t.APIVersion != "" && t.Kind != ""
}

func (t objectType) groupKind() GroupKind {
	if group, _, ok := strings.Cut(t.APIVersion, "/"); ok {
		return GroupKind{group, t.Kind}
	}
	return GroupKind{"", t.Kind}
}

// asked is the engine's form of a group and kind, either of which may be unknown.
func (t objectType) asked() request {
	kind := request{}
	if t.APIVersion != "" {
		kind["group"] = t.groupKind().Group
	}
	if t.Kind != "" {
		kind["kind"] = t.Kind
	}
	return kind
}

var typeNeed = sync.OnceValue(func() *project.Need { return project.Members("apiVersion", "kind") })

// statedType is what the object says of itself.
func statedType(object any) (objectType, error) {
	members, _ := object.(map[string]any)
	if unstructured, ok := object.(project.Unstructured); ok && !project.IsNilPointer(object) {
		members = unstructured.UnstructuredContent()
	}
	if members == nil {
		document, err := objectJSON(object, typeNeed())
		if err != nil {
			return objectType{}, err
		}
		defer document.free()
		var written map[string]any
		// What fails here is a number out of range, and that is no apiVersion or kind.
		_ = json.Unmarshal(document.json, &written)
		members = written
	}
	apiVersion, _ := members["apiVersion"].(string)
	kind, _ := members["kind"].(string)
	return objectType{apiVersion, kind}, nil
}

// ownGroups has the groups of workloads and their evidence, by their folders in k8s.io/api.
var ownGroups = map[string]string{"core": "", "apps": "apps", "batch": "batch", "events": "events.k8s.io"}

// typeOfStruct tells the type from a struct's name and package, since a typed client leaves
// TypeMeta empty. A custom resource must be one of kinds, in a package that names its group's owner.
func typeOfStruct(packagePath, name string, kinds []GroupKind) objectType {
	folder, version := path.Split(packagePath)
	if own, ok := strings.CutPrefix(folder, "k8s.io/api/"); ok {
		if group, ok := ownGroups[strings.TrimSuffix(own, "/")]; ok {
			return objectType{path.Join(group, version), name}
		}
		return objectType{}
	}
	var found []objectType
	for _, known := range kinds {
		owner := ownerOf(known.Group)
		isNamed := name == known.Kind || name == known.Kind+"List"
		if isNamed && !strings.Contains(known.Group, "*") && owner != "" && strings.Contains(withoutDashes(packagePath), withoutDashes(owner)) {
			found = append(found, objectType{known.Group + "/" + version, name})
		}
	}
	if len(found) != 1 {
		return objectType{}
	}
	return found[0]
}

// ownerOf gives "volcano" for batch.volcano.sh, "kueue" for kueue.x-k8s.io, and "" for a group of Kubernetes' own.
func ownerOf(group string) string {
	labels := strings.Split(group, ".")
	for _, label := range slices.Backward(labels[:len(labels)-1]) {
		if label != "k8s" && label != "x-k8s" {
			return label
		}
	}
	return ""
}

func withoutDashes(text string) string {
	return strings.ReplaceAll(text, "-", "")
}

// structOf is the struct type that object is or points to, or nil.
func structOf(object any) reflect.Type {
	t := reflect.TypeOf(object)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	return t
}
