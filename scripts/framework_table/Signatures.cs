// Writes the visible types of reference assemblies and package shapes as JSON, in the records of
// edgehop_roslyn/framework/records.py.
//   Signatures OUT.json (ASSEMBLY.dll | SHAPE.cs)...
// Or prints a line of JSON for each assembly whose path it is given on its input, with the interfaces as listed:
//   Signatures --each REFERENCES_FOLDER...
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

static class Signatures
{
    static bool isLenient;  // a signature may name a type of an assembly that is not at hand

    static void Main(string[] args)
    {
        if (args[0] == "--each") PrintEach(args[1..]);
        else WriteTable(args);
    }

    static void PrintEach(string[] folders)
    {
        isLenient = true;
        while (Console.ReadLine() is { } path)
        {
            var own = MetadataReference.CreateFromFile(path);
            var home = Path.GetDirectoryName(path)!;
            var isRuntime = File.Exists(Path.Combine(home, "System.Private.CoreLib.dll"));
            var resolver = new Resolver(isRuntime ? [home] : [.. folders, home]);
            var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, metadataReferenceResolver: resolver);
            var compilation = CSharpCompilation.Create("reader", [], [own], options);
            if (compilation.ObjectType is IErrorTypeSymbol)  // the core library must be named outright
                compilation = compilation.AddReferences((resolver.Find("System.Private.CoreLib") ?? resolver.Find("System.Runtime"))!);
            var assembly = compilation.GetAssemblyOrModuleSymbol(own) as IAssemblySymbol;
            Console.WriteLine(JsonSerializer.Serialize(assembly is null ? null : Records(Types(assembly.GlobalNamespace))));
        }
    }

    static object Records(IEnumerable<INamedTypeSymbol> types) =>
        types.Select(type => new[] { TypeRecord(type), Members(type).Select(MemberRecord) });

    static void WriteTable(string[] args)
    {
        var compilation = CSharpCompilation.Create(
            "shapes",
            args.Where(path => path.EndsWith(".cs")).Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path)),
            args.Where(path => path.EndsWith(".dll")).Select(path => MetadataReference.CreateFromFile(path)));
        var types = Types(compilation.GlobalNamespace).ToList();
        var handlers =
            from type in types
            from attribute in Attributes(type, "EventHandlerAttribute")
            select new[] { attribute.ConstructorArguments[0].Value, Reference((ITypeSymbol)attribute.ConstructorArguments[1].Value!) };
        File.WriteAllText(args[0], JsonSerializer.Serialize(new { types = Records(types), eventHandlers = handlers }));
    }

    static IEnumerable<INamedTypeSymbol> Types(INamespaceOrTypeSymbol container) =>
        container.GetMembers().SelectMany(member => member switch
        {
            INamespaceSymbol space => Types(space),
            INamedTypeSymbol type when IsVisible(type) => Types(type).Prepend(type),
            _ => [],
        });

    static bool IsVisible(ISymbol symbol) =>
        symbol.DeclaredAccessibility is Accessibility.Public or Accessibility.Protected or Accessibility.ProtectedOrInternal
        && symbol is not INamedTypeSymbol { CanBeReferencedByName: false };

    static IEnumerable<ISymbol> Members(INamedTypeSymbol type) =>
        type.GetMembers().Where(member => IsVisible(member) && Kind(member) != null && member.Name != "value__");

    static string? Kind(ISymbol member) => member switch
    {
        IMethodSymbol { MethodKind: MethodKind.Ordinary or MethodKind.DelegateInvoke } => "method",
        IMethodSymbol { MethodKind: MethodKind.Constructor } => "constructor",
        IMethodSymbol { MethodKind: MethodKind.UserDefinedOperator } => "operator",
        IMethodSymbol { MethodKind: MethodKind.Conversion } => "conversion",
        IPropertySymbol property => property.IsIndexer ? "indexer" : "property",
        IFieldSymbol => "field",
        IEventSymbol => "event",
        _ => null,
    };

    static object TypeRecord(INamedTypeSymbol type) => new object?[]
    {
        Key(type),
        Namespace(type),
        type.Name,
        type.Arity,
        type.TypeKind == TypeKind.Struct ? "struct" : type.TypeKind.ToString().ToLowerInvariant(),
        Flags(type),
        Nesting(type).SelectMany(part => part.TypeParameters).Select(TypeParameterRecord),
        type.BaseType is { } parent ? Reference(parent) : null,
        (isLenient ? type.Interfaces : type.AllInterfaces).Where(each => each is IErrorTypeSymbol || IsVisible(each)).Select(Reference),
        type.GetTypeMembers().Where(IsVisible).Select(nested => new object[] { nested.Name, nested.Arity }),
        Attributes(type, "CascadingTypeParameterAttribute").Select(attribute => attribute.ConstructorArguments[0].Value),
        Package(type),
    };

    static object MemberRecord(ISymbol member)
    {
        var method = member as IMethodSymbol;
        var property = member as IPropertySymbol;
        var type = method?.ReturnType ?? property?.Type ?? (member as IFieldSymbol)?.Type ?? ((IEventSymbol)member).Type;
        return new object?[]
        {
            member.Name,
            Kind(member),
            Flags(member),
            Reference(type),
            (method?.Parameters ?? property?.Parameters ?? []).Select(ParameterRecord),
            (method?.TypeParameters ?? []).Select(TypeParameterRecord),
            Attributes(member, "OverloadResolutionPriorityAttribute").FirstOrDefault()?.ConstructorArguments.FirstOrDefault().Value ?? 0,
        };
    }

    static object ParameterRecord(IParameterSymbol parameter)
    {
        var passing = parameter.RefKind switch { RefKind.None => "", RefKind.Ref => "ref", RefKind.Out => "out", _ => "in" };
        object[] record = [parameter.Name, Reference(parameter.Type), passing, parameter.IsOptional, parameter.IsParams];
        return passing == "" && !parameter.IsOptional && !parameter.IsParams ? record[..2] : record;
    }

    static object TypeParameterRecord(ITypeParameterSymbol parameter)
    {
        (bool Holds, string Name)[] special =
        [
            (parameter.HasReferenceTypeConstraint, "class"),
            (parameter.HasValueTypeConstraint, "struct"),
            (parameter.HasUnmanagedTypeConstraint, "unmanaged"),
            (parameter.HasConstructorConstraint, "new"),
            (parameter.HasNotNullConstraint, "notnull"),
        ];
        return new object[]
        {
            parameter.Name,
            parameter.Variance switch { VarianceKind.In => "in", VarianceKind.Out => "out", _ => "" },
            parameter.ConstraintTypes.Select(Reference),
            special.Where(constraint => constraint.Holds).Select(constraint => constraint.Name),
        };
    }

    // By name: the script that packs the table knows their bits.
    static IEnumerable<string> Flags(ISymbol symbol)
    {
        var parameter = Attributes(symbol, "ParameterAttribute").FirstOrDefault();
        (bool Holds, string Name)[] flags =
        [
            (symbol.IsStatic, "STATIC"),
            (symbol.IsAbstract, "ABSTRACT"),
            (symbol.IsVirtual, "VIRTUAL"),
            (symbol.IsOverride, "OVERRIDE"),
            (symbol.IsSealed, "SEALED"),
            (symbol.DeclaredAccessibility != Accessibility.Public, "PROTECTED"),
            (symbol is IMethodSymbol { IsExtensionMethod: true }, "EXTENSION"),
            (symbol is IFieldSymbol { IsConst: true }, "CONST"),
            (parameter != null, "PARAMETER"),
            (Attributes(symbol, "CascadingParameterAttribute").Any(), "CASCADING_PARAMETER"),
            (parameter?.NamedArguments.Any(argument => argument.Key == "CaptureUnmatchedValues") == true, "CAPTURES_UNMATCHED"),
            (symbol is INamedTypeSymbol { IsRefLikeType: true }, "REF_LIKE"),
            (Package(symbol) != null, "PACKAGE"),
        ];
        return flags.Where(flag => flag.Holds).Select(flag => flag.Name);
    }

    static object Reference(ITypeSymbol type) => type switch
    {
        IErrorTypeSymbol when !isLenient => throw new InvalidOperationException($"A signature names the unknown type {type}."),
        IArrayTypeSymbol array => new[] { "[]", Reference(array.ElementType), array.Rank },
        IPointerTypeSymbol pointer => new[] { "*", Reference(pointer.PointedAtType) },
        IFunctionPointerTypeSymbol => new[] { "*", "System.Void" },
        IDynamicTypeSymbol => "System.Object",
        ITypeParameterSymbol { DeclaringType: { } owner } parameter =>
            Nesting(owner).Sum(part => part.Arity) - owner.Arity + parameter.Ordinal,
        ITypeParameterSymbol parameter => ~parameter.Ordinal,
        INamedTypeSymbol { IsTupleType: true, TupleElements: { Length: > 1 } elements } => (object[])
        [
            "()",
            elements.Select(element => element.IsExplicitlyNamedTupleElement ? element.Name : null),
            elements.Select(element => Reference(element.Type)),
        ],
        INamedTypeSymbol { IsGenericType: true } named =>
            (object[])["<>", Key(named), Nesting(named).SelectMany(part => part.TypeArguments).Select(Reference)],
        _ => Key((INamedTypeSymbol)type),
    };

    static string Key(INamedTypeSymbol type) =>
        (Namespace(type) + "." + string.Join("+", Nesting(type).Select(part => part.MetadataName))).TrimStart('.');

    static string Namespace(ISymbol symbol) =>
        symbol.ContainingNamespace is null or { IsGlobalNamespace: true } ? "" : symbol.ContainingNamespace.ToDisplayString();

    static IEnumerable<INamedTypeSymbol> Nesting(INamedTypeSymbol type) =>
        type.ContainingType is { } outer ? Nesting(outer).Append(type) : [type];

    // A shape's file is named after its package.
    static string? Package(ISymbol symbol) => Path.GetFileNameWithoutExtension(symbol.Locations.FirstOrDefault()?.SourceTree?.FilePath);

    static IEnumerable<AttributeData> Attributes(ISymbol symbol, string name) =>
        symbol.GetAttributes().Where(attribute => attribute.AttributeClass?.Name == name);
}

// Finds what an assembly refers to, in the first of some folders that has it.
sealed class Resolver(string[] folders) : MetadataReferenceResolver
{
    static readonly Dictionary<string, PortableExecutableReference> known = [];

    public override bool ResolveMissingAssemblies => true;

    public override PortableExecutableReference? ResolveMissingAssembly(MetadataReference definition, AssemblyIdentity identity) => Find(identity.Name);

    public PortableExecutableReference? Find(string name)
    {
        var path = folders.Select(folder => Path.Combine(folder, name + ".dll")).FirstOrDefault(File.Exists);
        if (path is not null && !known.ContainsKey(path)) known[path] = MetadataReference.CreateFromFile(path);
        return path is null ? null : known[path];
    }

    public override ImmutableArray<PortableExecutableReference> ResolveReference(string reference, string? baseFilePath, MetadataReferenceProperties properties) => [];
    public override bool Equals(object? other) => ReferenceEquals(this, other);
    public override int GetHashCode() => folders.GetHashCode();
}
