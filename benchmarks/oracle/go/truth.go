// Usage: go run truth.go CHECKOUT OUT
//
// Writes what go/types says that a checkout declares and calls, for score.py. Only the standard library and the
// checkout's own modules are imported, and only the files that this platform builds are read.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

type row = map[string]any

type oracle struct {
	root       string
	positions  *token.FileSet
	folders    map[string]string // by import path
	parsed     map[string]*ast.File
	imported   map[string]*types.Package
	standard   types.Importer
	nodes      map[token.Pos]row // by the position of the name
	edges      []row
	references []reference
	unresolved []row
}

type reference struct {
	kind, via string
	from, to  token.Pos
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+)`)

func (o *oracle) findPackages() error {
	importPaths := map[string]string{}
	return filepath.WalkDir(o.root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == ".git" || name == "vendor" || name == "testdata" {
			return filepath.SkipDir
		}
		importPaths[folder] = path.Join(importPaths[filepath.Dir(folder)], entry.Name())
		text, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
		if match := moduleLine.FindSubmatch(text); match != nil {
			importPaths[folder] = string(match[1])
		}
		o.folders[importPaths[folder]] = folder
		return nil
	})
}

// listError appends to the file that TRUTH_ERRORS names, if it names one.
func listError(err error) {
	problem, _ := err.(types.Error)
	file, unopened := os.OpenFile(os.Getenv("TRUTH_ERRORS"), os.O_APPEND|os.O_WRONLY, 0)
	if unopened == nil && problem.Fset != nil {
		defer file.Close()
		at := problem.Fset.Position(problem.Pos)
		fmt.Fprintf(file, "%s:%d\t%q\n", at.Filename, at.Line, problem.Msg)
	}
}

func (o *oracle) check(importPath string, info *types.Info, names ...[]string) (*types.Package, []*ast.File) {
	var files []*ast.File
	for _, group := range names {
		for _, name := range group {
			name = filepath.Join(o.folders[importPath], name)
			if o.parsed[name] == nil {
				o.parsed[name], _ = parser.ParseFile(o.positions, name, nil, parser.SkipObjectResolution)
			}
			files = append(files, o.parsed[name])
		}
	}
	config := types.Config{Importer: o, Error: listError, FakeImportC: true}
	checked, _ := config.Check(importPath, o.positions, files, info)
	return checked, files
}

func (o *oracle) Import(importPath string) (*types.Package, error) {
	if folder, isOurs := o.folders[importPath]; isOurs {
		if o.imported[importPath] == nil {
			listed, _ := build.ImportDir(folder, 0)
			o.imported[importPath], _ = o.check(importPath, nil, listed.GoFiles)
		}
		return o.imported[importPath], nil
	}
	if _, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", importPath)); err != nil {
		return nil, err
	}
	return o.standard.Import(importPath)
}

func (o *oracle) declare(kind string, name *ast.Ident, whole ast.Node) {
	start := o.positions.PositionFor(name.Pos(), false)
	file, _ := filepath.Rel(o.root, start.Filename)
	o.nodes[name.Pos()] = row{
		"id": fmt.Sprintf("%s:%d:%d %s", file, start.Line, start.Column, name.Name), "kind": kind,
		"simpleName": name.Name, "sourceDoc": filepath.ToSlash(file),
		"line": start.Line, "endLine": o.positions.PositionFor(whole.End(), false).Line,
	}
}

// read records a file's declarations, and the functions that each of them names.
func (o *oracle) read(file *ast.File, info *types.Info) {
	ast.Inspect(file, func(node ast.Node) bool {
		if spec, ok := node.(*ast.TypeSpec); ok {
			o.declare("NamedType", spec.Name, spec)
			if methods, ok := spec.Type.(*ast.InterfaceType); ok {
				for _, method := range methods.Methods.List {
					for _, name := range method.Names {
						o.declare("Method", name, method)
					}
				}
			}
		}
		return true
	})
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			o.declare("Method", declaration.Name, declaration)
			o.readCode(declaration.Name, declaration, info)
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for place, name := range spec.Names {
						if name.Name != "_" && len(spec.Values) > 0 {
							o.declare("Field", name, spec)
							o.readCode(name, spec.Values[min(place, len(spec.Values)-1)], info)
						}
					}
				}
			}
		}
	}
}

func (o *oracle) readCode(owner *ast.Ident, code ast.Node, info *types.Info) {
	called := map[*ast.Ident]bool{}
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			called[lastName(node.Fun)] = true
		case *ast.Ident:
			if function, ok := info.Uses[node].(*types.Func); ok {
				via := map[bool]string{true: "invoke", false: "group"}[called[node]]
				o.references = append(o.references, reference{"CALLS", via, owner.Pos(), function.Origin().Pos()})
			} else if called[node] && info.Uses[node] == nil {
				o.unresolved = append(o.unresolved, row{"source": o.nodes[owner.Pos()]["id"], "name": node.Name})
			}
		}
		return true
	})
}

func lastName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return lastName(callee.X)
	case *ast.IndexListExpr:
		return lastName(callee.X)
	}
	return nil
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	positions := token.NewFileSet()
	build.Default.CgoEnabled = false
	o := &oracle{
		root: root, positions: positions, standard: importer.ForCompiler(positions, "source", nil),
		folders: map[string]string{}, parsed: map[string]*ast.File{}, imported: map[string]*types.Package{},
		nodes: map[token.Pos]row{}, edges: []row{}, unresolved: []row{},
	}
	if err := o.findPackages(); err != nil {
		log.Fatal(err)
	}
	for importPath, folder := range o.folders {
		listed, _ := build.ImportDir(folder, 0)
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		withTests, files := o.check(importPath, info, listed.GoFiles, listed.TestGoFiles)
		plain := o.imported[importPath]
		o.imported[importPath] = withTests // an external test sees what the package's own tests export
		_, external := o.check(importPath, info, listed.XTestGoFiles)
		o.imported[importPath] = plain
		for _, file := range append(files, external...) {
			o.read(file, info)
		}
	}
	for _, r := range o.references {
		if target := o.nodes[r.to]; target != nil {
			o.edges = append(o.edges, row{"type": r.kind, "via": r.via, "source": o.nodes[r.from]["id"], "target": target["id"]})
		}
	}
	nodes := []row{}
	for _, node := range o.nodes {
		nodes = append(nodes, node)
	}
	text, _ := json.Marshal(row{"nodes": nodes, "edges": o.edges, "unresolved": o.unresolved})
	if err := os.WriteFile(os.Args[2], text, 0o644); err != nil {
		log.Fatal(err)
	}
}
