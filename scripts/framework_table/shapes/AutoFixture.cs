using AutoFixture.Dsl;
using AutoFixture.Kernel;

namespace AutoFixture
{
    public interface IFixture : ISpecimenBuilder
    {
        ICustomizationComposer<T> Build<T>();
        IFixture Customize(object customization);
        void Customize<T>(Func<ICustomizationComposer<T>, object> composerTransformation);
    }

    public class Fixture : IFixture
    {
        public ICustomizationComposer<T> Build<T>();
        public IFixture Customize(object customization);
        public void Customize<T>(Func<ICustomizationComposer<T>, object> composerTransformation);
    }

    public static class SpecimenFactory
    {
        public static T Create<T>(this ISpecimenBuilder builder);
        public static T Create<T>(this ISpecimenContext context);
        public static T Create<T>(this IPostprocessComposer<T> composer);
        public static IEnumerable<T> CreateMany<T>(this ISpecimenBuilder builder, int count = 3);
        public static IEnumerable<T> CreateMany<T>(this ISpecimenContext context, int count = 3);
        public static IEnumerable<T> CreateMany<T>(this IPostprocessComposer<T> composer, int count = 3);
    }

    public static class FixtureFreezer
    {
        public static T Freeze<T>(this IFixture fixture);
        public static T Freeze<T>(this IFixture fixture, Func<ICustomizationComposer<T>, object> composerTransformation);
    }
}

namespace AutoFixture.Dsl
{
    public interface ICustomizationComposer<T> : IPostprocessComposer<T>
    {
        IPostprocessComposer<T> FromFactory(Func<T> factory);
    }

    public interface IPostprocessComposer<T> : ISpecimenBuilder
    {
        IPostprocessComposer<T> Do(Action<T> action);
        IPostprocessComposer<T> OmitAutoProperties();
        IPostprocessComposer<T> WithAutoProperties();
        IPostprocessComposer<T> With<TProperty>(Expression<Func<T, TProperty>> propertyPicker);
        IPostprocessComposer<T> With<TProperty>(Expression<Func<T, TProperty>> propertyPicker, TProperty value);
        IPostprocessComposer<T> With<TProperty>(Expression<Func<T, TProperty>> propertyPicker, Func<TProperty> valueFactory);
        IPostprocessComposer<T> Without<TProperty>(Expression<Func<T, TProperty>> propertyPicker);
    }
}

namespace AutoFixture.Kernel
{
    public interface ISpecimenBuilder
    {
        object Create(object request, ISpecimenContext context);
    }

    public interface ISpecimenContext
    {
        object Resolve(object request);
    }
}
