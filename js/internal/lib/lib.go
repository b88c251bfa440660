// Package lib puts the standard library together. Each area of it is a package below this one.
// transcribe.go stores their Go values with an image.
package lib

import (
	"github.com/porcini-vm/porcini/js/internal/compile"
	"github.com/porcini-vm/porcini/js/internal/lib/arrays"
	"github.com/porcini-vm/porcini/js/internal/lib/async"
	"github.com/porcini-vm/porcini/js/internal/lib/buffers"
	"github.com/porcini-vm/porcini/js/internal/lib/collections"
	"github.com/porcini-vm/porcini/js/internal/lib/console"
	"github.com/porcini-vm/porcini/js/internal/lib/dates"
	"github.com/porcini-vm/porcini/js/internal/lib/foreign"
	"github.com/porcini-vm/porcini/js/internal/lib/host"
	"github.com/porcini-vm/porcini/js/internal/lib/iterators"
	"github.com/porcini-vm/porcini/js/internal/lib/json"
	"github.com/porcini-vm/porcini/js/internal/lib/loop"
	"github.com/porcini-vm/porcini/js/internal/lib/modules"
	"github.com/porcini-vm/porcini/js/internal/lib/numbers"
	"github.com/porcini-vm/porcini/js/internal/lib/objects"
	"github.com/porcini-vm/porcini/js/internal/lib/regexps"
	"github.com/porcini-vm/porcini/js/internal/lib/strings"
	"github.com/porcini-vm/porcini/js/internal/lib/web"
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

func init() { native.Compile, ops.Language.Statics = compile.Builtin, object.Statics }

// areas has what makes the realm, each after those that it builds on.
var areas = []func(*lang.Thread){
	objects.Install,
	arrays.Install,
	strings.Install,
	numbers.Install,
	json.Install,
	regexps.Install,
	buffers.Install,
	dates.Install,
	async.Install,
	iterators.Install,
	collections.Install,
	foreign.Install,
	host.Install,
	console.Install,
	loop.Install,
	modules.Install,
	web.Install,
}

// Open makes the realm of t, with all of its built-ins.
func Open(t *lang.Thread) {
	object.Init(t)
	native.Together(t, func() {
		for _, install := range areas {
			install(t)
		}
	})
}
