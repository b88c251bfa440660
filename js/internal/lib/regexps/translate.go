package regexps

import (
	"strings"
	"sync"

	"github.com/porcini-vm/porcini/js/internal/matcher"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/regex"
	"github.com/porcini-vm/porcini/lang"
)

// A request asks for the matcher of a pattern, for subjects that are wide or not.
type request struct {
	source string
	flags  regex.Flags
	wide   bool
}

// A translation is immutable, and belongs to no context.
type translation struct {
	root   *lang.Root
	groups int
	names  []regex.Name
	err    error
}

// matcherCode keeps matchers out of stack traces.
var matcherCode = &object.Code{Name: "RegExp", Internal: true}

func translate(r request) translation {
	pattern, err := regex.Parse(r.source, r.flags)
	if err != nil {
		return translation{err: err}
	}
	root, ok := matcher.Compile("/"+object.Excerpt(r.source)+"/"+r.flags.String(), pattern, r.wide)
	if !ok {
		return translation{err: regex.TooLarge(r.source, r.flags)}
	}
	root.Data = matcherCode
	return translation{root: root, groups: pattern.Groups, names: pattern.Names}
}

// size estimates the bytes that made keeps in Go's heap.
func (made translation) size() int {
	size := made.root.Code().Size()
	for _, table := range made.root.Code().Strings {
		size += len(table)
	}
	return size
}

// sharedTranslations spares a short context the translation of its patterns, which would be half of its life.
type sharedTranslations struct {
	mutex sync.Mutex
	made  map[request]translation
	size  int
}

// literals serves all contexts. Other patterns stay out: they may hold a guest's data, which another could guess by the time that it takes.
var literals sharedTranslations

// maxShared is the size beyond which sharedTranslations forget all.
const maxShared = 4 << 20

func (s *sharedTranslations) translate(r request) translation {
	s.mutex.Lock()
	made, ok := s.made[r]
	s.mutex.Unlock()
	if ok {
		return made
	}
	r.source = strings.Clone(r.source)
	if made = translate(r); made.err != nil {
		return made
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	size := len(r.source) + made.size()
	if s.size += size; s.made == nil || s.size > maxShared {
		s.made, s.size = map[request]translation{}, size
	}
	if size <= maxShared {
		s.made[r] = made
	}
	return made
}
