namespace Newtonsoft.Json
{
    public static class JsonConvert
    {
        // Formatting, settings and converters follow, in many overloads.
        public static string SerializeObject(object value, params object[] rest);
        public static object DeserializeObject(string value, params object[] rest);
        public static T DeserializeObject<T>(string value, params object[] settings);
        public static T DeserializeAnonymousType<T>(string value, T anonymousTypeObject, params object[] settings);
        public static void PopulateObject(string value, object target, params object[] settings);
    }

    public class JsonSerializer
    {
        public JsonSerializer();
        public static JsonSerializer Create(params object[] settings);
        public static JsonSerializer CreateDefault(params object[] settings);
        public T Deserialize<T>(object reader);
    }
}

namespace Newtonsoft.Json.Linq
{
    public abstract class JToken : IEnumerable<JToken>
    {
        public JToken this[object key] { get; set; }
        public static JToken Parse(string json, params object[] settings);
        public static JToken FromObject(object o, params object[] jsonSerializer);
        public JToken SelectToken(string path, params object[] rest);
        public IEnumerable<JToken> SelectTokens(string path, params object[] rest);
        public T ToObject<T>(params object[] jsonSerializer);
    }

    public class JObject : JToken
    {
        public JObject(params object[] content);
        public static new JObject Parse(string json, params object[] settings);
        public static new JObject FromObject(object o, params object[] jsonSerializer);
        public IEnumerator<KeyValuePair<string, JToken>> GetEnumerator();
        public JToken GetValue(string propertyName, params object[] comparison);
    }

    public class JArray : JToken
    {
        public JArray(params object[] content);
        public static new JArray Parse(string json, params object[] settings);
        public static new JArray FromObject(object o, params object[] jsonSerializer);
    }
}
