using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

/// <summary>The members that the language uses without naming them.</summary>
static class ImplicitUses
{
    /// <summary>What a constructor with no initializer calls; or, for a class with no constructor, the one that it is given.</summary>
    public static IMethodSymbol? BaseConstructor(ISymbol symbol)
    {
        var type = symbol switch
        {
            INamedTypeSymbol named when named.InstanceConstructors.All(c => c.IsImplicitlyDeclared) => named,
            IMethodSymbol { MethodKind: MethodKind.Constructor } written when !written.DeclaringSyntaxReferences.Any(NamesAnother) => written.ContainingType,
            _ => null,
        };
        return type?.BaseType?.InstanceConstructors
            .Where(c => c.DeclaredAccessibility != Accessibility.Private || type.ContainingType is not null)
            .Where(c => c.Parameters.All(p => p.IsOptional || p.IsParams))
            .MinBy(c => c.Parameters.Length);
    }

    static bool NamesAnother(SyntaxReference constructor) => constructor.GetSyntax()
        is ConstructorDeclarationSyntax { Initializer: not null }
        or TypeDeclarationSyntax { BaseList.Types: [PrimaryConstructorBaseTypeSyntax, ..] };

    public static IEnumerable<ISymbol?> InBody(SyntaxNode body, SemanticModel model)
    {
        var roots = body is AccessorListSyntax list ? list.Accessors : new[] { body is GlobalStatementSyntax global ? global.Statement : body }.AsEnumerable();
        return roots.SelectMany(root => model.GetOperation(root)?.DescendantsAndSelf() ?? []).SelectMany(operation => Of(operation, model));
    }

    static IEnumerable<ISymbol?> Of(IOperation operation, SemanticModel model) => operation switch
    {
        IInvocationOperation { IsImplicit: true } call => [call.TargetMethod],
        IObjectCreationOperation { IsImplicit: true } handler => [handler.Constructor],
        IConversionOperation conversion => [conversion.OperatorMethod],
        IUnaryOperation unary => [unary.OperatorMethod],
        IBinaryOperation binary => [binary.OperatorMethod, ShortCircuit(binary)],
        IIncrementOrDecrementOperation step => [step.OperatorMethod],
        ICompoundAssignmentOperation compound => [compound.OperatorMethod, compound.InConversion.MethodSymbol, compound.OutConversion.MethodSymbol],
        ICoalesceOperation coalesce => [coalesce.ValueConversion.MethodSymbol],
        IRecursivePatternOperation pattern => Deconstruction(pattern.DeconstructSymbol as IMethodSymbol),
        IListPatternOperation list => [list.LengthSymbol, list.IndexerSymbol],
        ISlicePatternOperation slice => [slice.SliceSymbol],
        IImplicitIndexerReferenceOperation indexer => [indexer.LengthSymbol, indexer.IndexerSymbol],
        IWithOperation { Type: INamedTypeSymbol copied } =>
            copied.InstanceConstructors.Where(c => copied.IsReferenceType && c.Parameters is [var only] && Same(only.Type, copied)),
        ICollectionExpressionOperation collection => [collection.ConstructMethod, .. Adders(collection)],
        ISpreadOperation spread => Enumeration(spread.Operand.Type),
        IAwaitOperation { Syntax: AwaitExpressionSyntax awaited } => Await(model.GetAwaitExpressionInfo(awaited)),
        IDeconstructionAssignmentOperation { Syntax: AssignmentExpressionSyntax split } => Deconstruction(model.GetDeconstructionInfo(split)),
        IForEachLoopOperation { Syntax: CommonForEachStatementSyntax loop } => ForEach(loop, model),
        IUsingOperation block => Resources(block.Resources).Select(type => Disposal(type, block.IsAsynchronous)),
        IUsingDeclarationOperation line => Resources(line.DeclarationGroup).Select(type => Disposal(type, line.IsAsynchronous)),
        _ => [],
    };

    static ISymbol? ShortCircuit(IBinaryOperation binary) => binary.OperatorKind switch
    {
        BinaryOperatorKind.ConditionalAnd => Named(binary.OperatorMethod?.ContainingType, "op_False"),
        BinaryOperatorKind.ConditionalOr => Named(binary.OperatorMethod?.ContainingType, "op_True"),
        _ => null,
    };

    /// <summary>The compiler does not say which `Add` an element takes, so only a type's sole one is listed.</summary>
    static IEnumerable<ISymbol?> Adders(ICollectionExpressionOperation collection) =>
        collection is { ConstructMethod.MethodKind: MethodKind.Constructor, Elements.Length: > 0 } ? [Named(collection.Type, "Add")] : [];

    static IEnumerable<ISymbol?> Enumeration(ITypeSymbol? collection)
    {
        var start = Named(collection, "GetEnumerator") as IMethodSymbol;
        return [start, Named(start?.ReturnType, "MoveNext"), Named(start?.ReturnType, "Current"), Disposal(start?.ReturnType, false)];
    }

    static IEnumerable<ISymbol?> Await(AwaitExpressionInfo info)
    {
        var awaiter = info.GetAwaiterMethod?.ReturnType;
        var resumer = Implementation(awaiter, "ICriticalNotifyCompletion", "UnsafeOnCompleted") ?? Implementation(awaiter, "INotifyCompletion", "OnCompleted");
        return [info.GetAwaiterMethod, info.IsCompletedProperty, info.GetResultMethod, resumer];
    }

    static IEnumerable<ISymbol?> ForEach(CommonForEachStatementSyntax loop, SemanticModel model)
    {
        var info = model.GetForEachStatementInfo(loop);
        var start = info.GetEnumeratorMethod;
        var collection = model.GetTypeInfo(loop.Expression).Type;
        return
        [
            start?.ContainingType.TypeKind == TypeKind.Interface ? collection?.FindImplementationForInterfaceMember(start) ?? start : start,
            info.MoveNextMethod, info.CurrentProperty, info.ElementConversion.MethodSymbol, Disposal(start?.ReturnType, info.IsAsynchronous),
            .. loop is ForEachVariableStatementSyntax split ? Deconstruction(model.GetDeconstructionInfo(split)) : [],
        ];
    }

    static IEnumerable<ISymbol?> Deconstruction(DeconstructionInfo info) =>
        [.. Deconstruction(info.Method), info.Conversion?.MethodSymbol, .. info.Nested.SelectMany(Deconstruction)];

    /// <summary>The `Deconstruct` that a record is given reads its properties.</summary>
    static IEnumerable<ISymbol?> Deconstruction(IMethodSymbol? method) =>
        method is { IsImplicitlyDeclared: true } ? method.Parameters.Select(p => Named(method.ContainingType, p.Name)) : [method];

    static IEnumerable<ITypeSymbol?> Resources(IOperation resources) => resources is IVariableDeclarationGroupOperation group
        ? group.Declarations.SelectMany(d => d.Declarators).Select(d => d.Symbol.Type)
        : [(resources is IConversionOperation { IsImplicit: true } converted ? converted.Operand : resources).Type];

    static ISymbol? Disposal(ITypeSymbol? type, bool isAsync)
    {
        if (type is INamedTypeSymbol { ConstructedFrom.SpecialType: SpecialType.System_Nullable_T } nullable) type = nullable.TypeArguments[0];
        if (isAsync) return Named(type, "DisposeAsync") ?? Implementation(type, "IAsyncDisposable", "DisposeAsync");
        return type is { IsRefLikeType: true } ? Named(type, "Dispose") : Implementation(type, "IDisposable", "Dispose");
    }

    static ISymbol? Implementation(ITypeSymbol? type, string contract, string name) =>
        type?.AllInterfaces.FirstOrDefault(i => i.Name == contract)?.GetMembers(name) is [var member] ? type!.FindImplementationForInterfaceMember(member) : null;

    /// <summary>The nearest member of that name, unless it has overloads that only its arguments could tell apart.</summary>
    static ISymbol? Named(ITypeSymbol? type, string name)
    {
        for (; type is not null; type = type.BaseType)
            if (type.GetMembers(name) is { Length: > 0 } members)
                return members is [var only] ? only : members.OfType<IMethodSymbol>().FirstOrDefault(m => m.Parameters.IsEmpty);
        return null;
    }

    static bool Same(ISymbol first, ISymbol second) => SymbolEqualityComparer.Default.Equals(first, second);
}
