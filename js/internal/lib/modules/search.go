package modules

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/porcini-vm/porcini/js/internal/lib/host"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/resolve"
	"github.com/porcini-vm/porcini/lang"
)

// treesOf returns where a context looks for modules, in order.
func treesOf(t *lang.Thread) []*resolve.Resolver {
	s := host.Of(t)
	trees, ok := s.Loader.([]*resolve.Resolver)
	if ok {
		return trees
	}
	add := func(files resolve.Files) { trees = append(trees, &resolve.Resolver{Files: files}) }
	if s.Bundle != nil {
		add(bundledFiles{t, s.Bundle})
	}
	if s.Modules != nil {
		add(hostFiles{t, s.Modules})
	}
	if isTrusted(t) {
		add(diskFiles{t})
	} else if t.Grants().CheckReading() == nil {
		add(grantedFiles{t})
	}
	s.Loader = trees
	return trees
}

// BeginBuild has t look in bundle first, and add to that what it finds below the root of b.
func BeginBuild(t *lang.Thread, bundle *host.Bundle, b *host.Build) {
	s := host.Of(t)
	s.Bundle, s.Build, s.Loader = bundle, b, nil
}

// ownModules are those of Node's that the library has. commonjs.js makes them.
var ownModules = []string{"console", "module", "perf_hooks", "process", "timers"}

func hasOwnModule(t *lang.Thread, name string) bool {
	return slices.Contains(ownModules, name) && (name != "process" || !host.Process.Value(t).IsNil())
}

// Find returns the file that specifier names for the source referrer, or "node:name" for a module of the library.
// A package may stand in for any other module of Node's.
func Find(t *lang.Thread, specifier, referrer string, mode resolve.Mode) (file string, err error) {
	specifier, referrer = resolve.FromURL(specifier), filepath.ToSlash(resolve.FromURL(referrer))
	name, isNodes := resolve.NodeModule(specifier)
	if file = resolve.NodePrefix + name; !isNodes || !hasOwnModule(t, name) {
		file, err = search(t, name, referrer, mode)
	}
	if rest, ok := strings.CutPrefix(file, resolve.NodePrefix); ok && !hasOwnModule(t, rest) {
		name, isNodes, err = rest, true, resolve.ErrNotFound
	}
	if !errors.Is(err, resolve.ErrNotFound) {
		return file, err
	}
	e := &resolve.Error{Code: "MODULE_NOT_FOUND", Message: fmt.Sprintf("Cannot find module '%s' from %s", object.Excerpt(name), referrer)}
	if mode == resolve.Import {
		e.Code = "ERR_" + e.Code
	}
	if isNodes {
		e.Message += ": it is a built-in module of Node.js, which Porcini does not have"
	} else if len(treesOf(t)) == 0 {
		e.Message += fmt.Sprintf(": reading files is %v", t.Grants().CheckReading())
	}
	return "", e
}

func search(t *lang.Thread, specifier, referrer string, mode resolve.Mode) (string, error) {
	if specifier == "" || len(specifier) > resolve.MaxPath || len(referrer) > resolve.MaxPath {
		return "", resolve.ErrNotFound
	}
	for _, tree := range treesOf(t) {
		file, err := tree.Resolve(specifier, path.Dir(tree.Real(referrer)), mode)
		if _, isHosts := tree.Files.(hostFiles); isHosts && errors.Is(err, resolve.ErrNotFound) && !resolve.IsPath(specifier) {
			// Any script can name the host's modules from their root.
			if file, err = tree.Resolve(specifier, ".", mode); errors.Is(err, resolve.ErrNotFound) {
				file, err = tree.AsPath(".", specifier)
			}
		}
		if !errors.Is(err, resolve.ErrNotFound) {
			return file, err
		}
	}
	if host.Of(t).Bundle != nil && !resolve.IsPath(specifier) && host.Of(t).Build == nil {
		// The files of an executable have their names from its root, and so have __dirname and what resolve returns.
		bundle := treesOf(t)[0]
		file, err := bundle.AsPath(".", specifier)
		return bundle.Real(file), err
	}
	return "", resolve.ErrNotFound
}

// treeOf returns the first tree that has the file, or nil.
func treeOf(t *lang.Thread, name string) *resolve.Resolver {
	for _, tree := range treesOf(t) {
		if tree.IsFile(name) {
			return tree
		}
	}
	return nil
}

// canonical returns the name under which Find would return the source with the given one.
func canonical(t *lang.Thread, name string) string {
	name = path.Clean(filepath.ToSlash(name))
	if tree := treeOf(t, name); tree != nil {
		return tree.Real(name)
	}
	return name
}

// FormatOf returns what the name of a source tells, or else the package of its file, if the context may read that.
func FormatOf(t *lang.Thread, name string) (resolve.Format, error) {
	name = canonical(t, name)
	if tree := treeOf(t, name); tree != nil {
		return tree.FormatOf(name)
	}
	return resolve.FormatOfName(name), nil
}

// Read returns a file that Find has returned.
func Read(t *lang.Thread, name string) (text string, format resolve.Format, err error) {
	tree := treeOf(t, name)
	if tree == nil {
		return "", format, fmt.Errorf("the file %s has gone", name)
	}
	if format, err = tree.FormatOf(name); err == nil {
		text, err = tree.ReadFile(name)
	}
	return text, format, err
}
