package embedding
import ("testing";"github.com/dop251/goja";"github.com/porcini-vm/porcini";"github.com/porcini-vm/porcini/js")
func BenchmarkZ(b *testing.B) {
 for _, c := range [][2]string{{"sum","1+1"},{"func","function add(a,b){return a+b}; add(1,2)"},
 {"loop","let s=0; for(let i=0;i<10;i++) s+=i; s"},
 {"rule",`const order={items:[{p:3,n:2},{p:5,n:1}],vip:true}; let t=0; for (const i of order.items) t+=i.p*i.n; order.vip&&t>10?t*0.9:t`},
 {"json",`JSON.stringify(JSON.parse('{"a":[1,2,3],"b":"x"}'))`},
 {"regexp",`/^(\w+)@(\w+)\.com$/.exec("joe@example.com")[2]`},
 {"class",`class A{constructor(x){this.x=x} get y(){return this.x+1}}; const m=new Map([[1,new A(2)]]); m.get(1).y`},
 {"promise",`let r; Promise.resolve(1).then(x=>{r=x}); 1`},
 {"date",`new Date(0).toISOString()`},
 {"throw",`try{null.x}catch(e){e.message}`},
 } {
  b.Run(c[0]+"/porcini", func(b *testing.B){ source:=js.Source("a.js",c[1]); for b.Loop(){ vm,err:=porcini.NewContext(); must(b,err); _,err=vm.Eval(b.Context(),source); must(b,err); must(b,vm.Close()) }})
  b.Run(c[0]+"/goja", func(b *testing.B){ p:=goja.MustCompile("a.js",c[1],false); for b.Loop(){ _,err:=goja.New().RunProgram(p); must(b,err)}})
 }
}
