// Package project writes just the parts of a Go value that a rule reads, as encoding/json would
// write them. The Rust library's ReadPath says which parts must be kept.
package project

// A Need says what is read of one value.
type Need struct {
	whole   bool
	keys    []keyNeed
	member  *Need
	element *Need
	// onlyPresence lets null stand for the value, which is then not visited.
	onlyPresence bool
}

type keyNeed struct {
	name string
	need *Need
}

// Everything is the need for a whole value.
var Everything = &Need{whole: true}

// Members is the need for the whole of an object's members with these names.
func Members(names ...string) *Need {
	need := &Need{}
	for _, name := range names {
		need.keys = append(need.keys, keyNeed{name, Everything})
	}
	return need
}

// A Path is the JSON of one of the library's ReadPaths.
type Path struct {
	// Each is "eachMember", "eachElement" or {"key": name}.
	Steps []any
	Whole bool
}

// NeedOf is the need for all of these paths, and for the tested ones. Of one of those that is not whole,
// all that matters is whether it is there.
func NeedOf(paths, tested []Path) *Need {
	root := &Need{}
	for _, path := range tested {
		root.add(path, !path.Whole)
	}
	for _, path := range paths {
		root.add(path, false)
	}
	return root
}

func (n *Need) add(path Path, onlyPresence bool) {
	end := n
	for _, step := range path.Steps {
		end.onlyPresence = false
		end = end.child(step)
	}
	end.whole = end.whole || path.Whole
	end.onlyPresence = onlyPresence && !end.whole && len(end.keys) == 0
}

func (n *Need) child(step any) *Need {
	switch step {
	case "eachMember":
		return made(&n.member)
	case "eachElement":
		return made(&n.element)
	}
	keyed, _ := step.(map[string]any)
	name, _ := keyed["key"].(string)
	if known := n.ofKey(name); known != nil {
		return known
	}
	need := &Need{}
	n.keys = append(n.keys, keyNeed{name, need})
	return need
}

func made(need **Need) *Need {
	if *need == nil {
		*need = &Need{}
	}
	return *need
}

// ofMember is what is needed of an object's member, or nil.
func (n *Need) ofMember(name string) *Need {
	named := n.ofKey(name)
	switch {
	case named == nil:
		return n.member
	case n.member == nil:
		return named
	default:
		// It is read in two ways, which is too rare to be worth merging them.
		return Everything
	}
}

func (n *Need) ofKey(name string) *Need {
	for _, key := range n.keys {
		if len(key.name) == len(name) && equalButForASCIICase(key.name, name) {
			return key.need
		}
	}
	return nil
}

// The texts must be of one length.
func equalButForASCIICase(a, b string) bool {
	for i := range len(a) {
		if lower(a[i]) != lower(b[i]) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
