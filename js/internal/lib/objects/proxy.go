package objects

import (
	"github.com/porcini-vm/porcini/js/internal/native"
	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/js/internal/ops"
	"github.com/porcini-vm/porcini/lang"
)

var proxyClass = native.Class{
	Constructor: native.Constructor("Proxy", 2, func(c native.Call) lang.Value {
		c.RequireNew()
		return newProxy(c)
	}),
	Statics: []native.Member{native.Method("revocable", 2, revocable)},
}

var (
	proxyRoot  = native.NewRoot(object.Code{Internal: true}, callProxy)
	revokeRoot = native.NewRoot(object.Code{}, revoke)

	nameProxy, nameRevoke = object.NewName("proxy"), object.NewName("revoke")

	trapApply, trapConstruct               = object.NewName("apply"), object.NewName("construct")
	trapGetPrototypeOf, trapSetPrototypeOf = object.NewName("getPrototypeOf"), object.NewName("setPrototypeOf")
	trapIsExtensible, trapPrevent          = object.NewName("isExtensible"), object.NewName("preventExtensions")
	trapGetOwn, trapDefine                 = object.NewName("getOwnPropertyDescriptor"), object.NewName("defineProperty")
	trapHas, trapDelete, trapOwnKeys       = object.NewName("has"), object.NewName("deleteProperty"), object.NewName("ownKeys")
)

func init() {
	object.Exotics[object.ClassProxy], object.Exotics[object.ClassCallableProxy] = proxyMethods{}, proxyMethods{}
	native.Helper("checkTrapped", checkTrapped, ops.OpCheckTrapped)
	native.Helper("refusedByTrap", func(c native.Call) lang.Value {
		return c.T.Complete(object.FailToSet(c.T, c.Arg(0), object.PrimitiveToKey(c.T, c.Arg(1))))
	})
}

func installTrapCalls(t *lang.Thread) {
	object.CallGetTrap.Set(t, object.NewFunction(t, script["callGetTrap"]))
	object.CallSetTrap.Set(t, object.NewFunction(t, script["callSetTrap"]))
	object.CallSetTrapStrictly.Set(t, object.NewFunction(t, script["callSetTrapStrictly"]))
}

// checkTrapped(target, key, value, given) is checkValue for a trap that an operation has called.
func checkTrapped(c native.Call) lang.Value {
	t, given := c.T, c.Arg(3).Is(lang.KindTrue)
	p := trap{t: t, name: object.NameSet, subject: t.Keep(c.Arg(0)), asked: t.Keep(object.PrimitiveToKey(t, c.Arg(1)).Raw)}
	if given {
		p.name = object.NameGet
	}
	p.checkValue(t.Keep(c.Arg(2)), given)
	return lang.Nil()
}

func newProxy(c native.Call) lang.Value {
	t, target, handler := c.T, c.Arg(0), c.Arg(1)
	if !object.IsObject(target) || !object.IsObject(handler) {
		object.Throw(t, object.TypeError, "Cannot create proxy with a non-object as target or handler")
	}
	var o object.Object
	if object.IsCallable(target) {
		kind := object.Method
		if object.IsConstructor(t, target) {
			kind = object.Constructor
		}
		o = object.AsFunction(t, object.NewFunction(t, proxyRoot)).NewHolder(t, object.ClassCallableProxy, kind, object.None(t))
	} else {
		o = object.New(t, object.ClassProxy, object.None(t))
	}
	o.SetReserved(object.ProxyTarget, target)
	o.SetReserved(object.ProxyHandler, handler)
	return o.Value()
}

func revocable(c native.Call) lang.Value {
	proxy, result := newProxy(c), object.NewPlain(c.T, 2)
	result.PutName(c.T, nameProxy, proxy, 0)
	result.PutName(c.T, nameRevoke, object.NewFunction(c.T, revokeRoot, proxy), 0)
	return result.Self()
}

func revoke(c native.Call) lang.Value {
	o := object.AsObject(c.T, c.Callee().Capture(1))
	o.SetReserved(object.ProxyTarget, lang.Null())
	o.SetReserved(object.ProxyHandler, lang.Null())
	return lang.Nil()
}

// A trap is one use of a proxy. It survives safepoints.
type trap struct {
	t                               *lang.Thread
	name                            object.Name
	subject, handler, method, asked lang.Kept
	outer                           int
}

// enter starts a trap, about a key unless that is zero. The caller defers leave, keeps what else it needs, and calls isDefined.
func enter(t *lang.Thread, proxy object.Object, name object.Name, key object.Key) trap {
	handler := proxy.Reserved(object.ProxyHandler)
	if handler.Is(lang.KindNull) {
		object.Throw(t, object.TypeError, "Cannot perform '%s' on a proxy that has been revoked", name.Text())
	}
	t.Work(1)
	return trap{t, name, t.Keep(proxy.Reserved(object.ProxyTarget)), t.Keep(handler), t.Keep(lang.Nil()), t.Keep(key.Raw), native.Descend(t)}
}

func (p *trap) leave() {
	native.Ascend(p.t, p.outer)
	p.subject.Release()
}

func (p *trap) isDefined() bool {
	p.method.Set(object.GetMethod(p.t, p.handler.Get(), p.name))
	return !p.method.Get().IsNil()
}

func (p *trap) target() object.Object { return object.AsObject(p.t, p.subject.Get()) }
func (p *trap) key() object.Key       { return object.Key{Raw: p.asked.Get()} }
func (p *trap) keyValue() lang.Value  { return p.key().Value(p.t) }

// call calls the handler's method with the target and args.
func (p *trap) call(args ...lang.Value) lang.Value {
	var room [5]lang.Value
	return p.t.Call(object.Callee(p.t, p.method.Get()), append(append(room[:0], p.handler.Get(), p.subject.Get()), args...)...)
}

func (p *trap) agrees(args ...lang.Value) bool { return object.Truth(p.t, p.call(args...)) }

// require throws unless an invariant holds.
func (p *trap) require(holds bool, otherwise string) {
	if !holds {
		object.Throw(p.t, object.TypeError, "'%s' on proxy: trap %s", p.name.Text(), otherwise)
	}
}

// requireOfKey is require for an invariant of the key.
func (p *trap) requireOfKey(holds bool, otherwise string) {
	if !holds {
		p.require(false, "result for property '"+p.key().Show(p.t)+"' "+otherwise)
	}
}

func callProxy(c native.Call) lang.Value {
	if !c.NewTarget().IsNil() {
		return constructProxy(c)
	}
	p := enter(c.T, c.Callee().Holder(), trapApply, object.Key{})
	defer p.leave()
	if !p.isDefined() {
		return object.TailCall(c.T, p.subject.Get(), c.This(), c.Rest(0)...)
	}
	return object.TailCall(c.T, p.method.Get(), p.handler.Get(), p.subject.Get(), c.This(), object.NewArray(c.T, c.Rest(0)...).Self())
}

func constructProxy(c native.Call) lang.Value {
	p := enter(c.T, c.Callee().Holder(), trapConstruct, object.Key{})
	defer p.leave()
	if !p.isDefined() {
		return tailConstruct(c.T, p.subject.Get(), c.NewTarget(), c.Rest(0))
	}
	made := p.call(object.NewArray(c.T, c.Rest(0)...).Self(), c.NewTarget())
	p.require(object.IsObject(made), "returned no object")
	return made
}
