// Usage: java Truth.java CHECKOUT OUT
//
// Writes what javac says that a checkout declares and calls, for score.py. All its sources are compiled together,
// against the JDK alone.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

public class Truth extends TreePathScanner<Void, Element> {
    record Link(String type, Element source, Element target, String via) {}

    final Path root;
    final Trees trees;
    final Types types;
    final Map<Element, String> ids = new HashMap<>();
    final List<Link> links = new ArrayList<>();
    final List<String> nodes = new ArrayList<>(), unresolved = new ArrayList<>();
    final Set<Tree> written = new HashSet<>(); // attribution adds default constructors and `super()` to the trees
    CompilationUnitTree unit;
    String text;

    Truth(Path root, JavacTask task) {
        this.root = root;
        trees = Trees.instance(task);
        types = task.getTypes();
    }

    Element declare(String kind, String name, Tree tree, Tree before) {
        Element element = trees.getElement(getCurrentPath());
        SourcePositions positions = trees.getSourcePositions();
        int start = (int) Math.max(positions.getStartPosition(unit, tree), positions.getEndPosition(unit, before));
        var match = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(text);
        long line = unit.getLineMap().getLineNumber(start >= 0 && match.find(start) ? match.start() : Math.max(start, 0));
        long end = unit.getLineMap().getLineNumber(Math.max(positions.getEndPosition(unit, tree), 0));
        String file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
        if (element != null && ids.putIfAbsent(element, file + ":" + line + " " + element) == null) {
            nodes.add(object("id", ids.get(element), "kind", kind, "simpleName", name, "sourceDoc", file, "line", line, "endLine", end));
        }
        return element;
    }

    @Override public Void visitClass(ClassTree tree, Element owner) {
        if (!tree.getSimpleName().isEmpty()) declare("NamedType", tree.getSimpleName().toString(), tree, tree.getModifiers());
        return super.visitClass(tree, null);
    }

    @Override public Void visitMethod(MethodTree tree, Element owner) {
        Element element = trees.getElement(getCurrentPath());
        if (!written.contains(tree) || element == null) return null;
        boolean constructs = element.getKind() == ElementKind.CONSTRUCTOR;
        String name = (constructs ? element.getEnclosingElement() : element).getSimpleName().toString();
        return super.visitMethod(tree, declare("Method", name, tree, constructs ? tree.getModifiers() : tree.getReturnType()));
    }

    @Override public Void visitVariable(VariableTree tree, Element owner) {
        boolean isField = getCurrentPath().getParentPath().getLeaf() instanceof ClassTree;
        return super.visitVariable(tree, isField ? declare("Field", tree.getName().toString(), tree, tree.getType()) : owner);
    }

    @Override public Void visitMethodInvocation(MethodInvocationTree tree, Element owner) {
        ExpressionTree callee = tree.getMethodSelect();
        String name = callee instanceof MemberSelectTree select ? select.getIdentifier().toString() : callee.toString();
        if (written.contains(tree)) call(owner, trees.getElement(new TreePath(getCurrentPath(), callee)), name, "invoke", tree.getArguments());
        else call(owner, trees.getElement(new TreePath(getCurrentPath(), callee)), name, "implicit", List.of());
        return super.visitMethodInvocation(tree, owner);
    }

    @Override public Void visitTry(TryTree tree, Element owner) {
        for (Tree resource : tree.getResources()) implicit(owner, typeOf(resource), "close");
        return super.visitTry(tree, owner);
    }

    @Override public Void visitEnhancedForLoop(EnhancedForLoopTree tree, Element owner) {
        ExecutableElement iterator = implicit(owner, typeOf(tree.getExpression()), "iterator");
        if (iterator != null) for (String name : List.of("hasNext", "next")) implicit(owner, iterator.getReturnType(), name);
        return super.visitEnhancedForLoop(tree, owner);
    }

    TypeMirror typeOf(Tree tree) {
        return trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
    }

    /** The language calls a method without parameters: the nearest that the type has. */
    ExecutableElement implicit(Element owner, TypeMirror type, String name) {
        var pending = new ArrayList<TypeMirror>();
        if (type != null) pending.add(types.erasure(type));
        for (int i = 0; i < pending.size(); i++) {
            if (pending.get(i).getKind() != TypeKind.DECLARED) continue;
            for (ExecutableElement method : ElementFilter.methodsIn(types.asElement(pending.get(i)).getEnclosedElements())) {
                if (method.getSimpleName().contentEquals(name) && method.getParameters().isEmpty()) {
                    call(owner, method, name, "implicit", List.of());
                    return method;
                }
            }
            pending.addAll(types.directSupertypes(pending.get(i)));
        }
        return null;
    }

    @Override public Void visitNewClass(NewClassTree tree, Element owner) {
        Element constructor = trees.getElement(getCurrentPath());
        if (tree.getClassBody() != null && constructor != null && trees.getTree(constructor) instanceof MethodTree made) {
            // An anonymous class's own constructor only passes its arguments on.
            var passing = (MethodInvocationTree) ((ExpressionStatementTree) made.getBody().getStatements().get(0)).getExpression();
            constructor = trees.getElement(new TreePath(getCurrentPath(), passing.getMethodSelect()));
        }
        call(owner, constructor, tree.getIdentifier().toString().replaceAll("<.*|.*\\.", ""), "new", tree.getArguments());
        return super.visitNewClass(tree, owner);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Element owner) {
        call(owner, trees.getElement(getCurrentPath()), tree.getName().toString(), "group", List.of());
        return super.visitMemberReference(tree, owner);
    }

    void call(Element owner, Element target, String name, String via, List<? extends ExpressionTree> arguments) {
        if (!ids.containsKey(owner)) return;
        // With an argument of a missing type, javac's choice among overloads means nothing.
        boolean isGuess = arguments.stream()
            .map(argument -> trees.getTypeMirror(new TreePath(getCurrentPath(), argument)))
            .anyMatch(type -> type != null && type.getKind() == TypeKind.ERROR);
        if (target instanceof ExecutableElement && !isGuess) links.add(new Link("CALLS", owner, target, via));
        else unresolved.add(object("source", ids.get(owner), "name", name));
    }

    static String object(Object... pairs) {
        var json = new StringJoiner(",", "{", "}");
        for (int i = 0; i < pairs.length; i += 2) {
            Object value = pairs[i + 1];
            String quoted = "\"" + value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\s", " ") + "\"";
            json.add("\"" + pairs[i] + "\":" + (value instanceof Long ? value : quoted));
        }
        return json.toString();
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]).toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var paths = Files.walk(root).filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java")).sorted().toList();
        var options = List.of("-proc:none", "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=FLOW", "-cp", "");
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var task = (JavacTask) compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(paths));
        var truth = new Truth(root, task);
        var units = task.parse();
        new TreeScanner<Void, Void>() {
            @Override public Void scan(Tree tree, Void unused) {
                truth.written.add(tree);
                return super.scan(tree, unused);
            }
        }.scan(units, null);
        task.analyze();
        if (System.getenv("TRUTH_ERRORS") != null) {
            var errors = diagnostics.getDiagnostics().stream()
                .filter(d -> d.getKind() == Diagnostic.Kind.ERROR && d.getSource() != null)
                .map(d -> d.getSource().getName() + ":" + d.getLineNumber() + " " + d.getCode() + "\t" + d.getMessage(null).replace('\n', ' '));
            Files.write(Path.of(System.getenv("TRUTH_ERRORS")), errors.toList(), StandardOpenOption.APPEND);
        }
        for (CompilationUnitTree unit : units) {
            truth.unit = unit;
            truth.text = unit.getSourceFile().getCharContent(true).toString();
            truth.scan(unit, null);
        }
        var edges = truth.links.stream()
            .filter(link -> truth.ids.containsKey(link.target()))
            .map(l -> object("type", l.type(), "source", truth.ids.get(l.source()), "target", truth.ids.get(l.target()), "via", l.via()))
            .toList();
        Files.writeString(Path.of(arguments[1]), "{\"nodes\":" + truth.nodes + ",\"edges\":" + edges + ",\"unresolved\":" + truth.unresolved + "}");
    }
}
