using System.Collections;
using System.Globalization;

namespace Whorl;

/// <summary>A file in any format that Whorl reads. Its name goes into messages.</summary>
public sealed record Upload(string Name, byte[] Content)
{
    public static Upload Read(string path) => new(Path.GetFileName(path), File.ReadAllBytes(path));
}

/// <summary>A request's fields, by their names in openapi.json.</summary>
public sealed class Fields : IEnumerable<KeyValuePair<string, object>>
{
    private readonly List<KeyValuePair<string, object>> entries = [];

    /// <summary>Adds a text, a number, a boolean, a date or an Upload. Null adds nothing.</summary>
    public void Add(string name, object? value)
    {
        if (value is not null)
            entries.Add(new(name, value));
    }

    public void Add(Fields? others) => entries.AddRange(others?.entries ?? []);

    public IEnumerator<KeyValuePair<string, object>> GetEnumerator() => entries.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal string ToQuery() => entries.Count == 0 ? "" : "?" + string.Join('&', entries.Select(
        each => $"{Uri.EscapeDataString(each.Key)}={Uri.EscapeDataString(Text(each.Value))}"));

    internal HttpContent? ToForm()
    {
        if (entries.Count == 0)
            return null;
        var form = new MultipartFormDataContent();
        foreach (var (name, value) in entries)
        {
            if (value is Upload file) // a quote is escaped as browsers do it, or it would be refused
                form.Add(new ByteArrayContent(file.Content), name, file.Name.Replace("\"", "%22"));
            else
                form.Add(new StringContent(Text(value)), name);
        }
        return form;
    }

    private static string Text(object value) => value switch
    {
        bool flag => flag ? "true" : "false",
        DateOnly date => date.ToString("O", CultureInfo.InvariantCulture),
        _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
    };
}
