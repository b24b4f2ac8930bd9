namespace Whorl;

/// <summary>A print with what is known of it.</summary>
public sealed record Probe(Upload File)
{
    /// <summary>It is a scene mark.</summary>
    public bool Latent { get; init; }

    public double? Ppi { get; init; }

    /// <summary>Which print of a file that holds several, from 1.</summary>
    public int? Print { get; init; }

    /// <summary>Steps such as "crop:120,80,900,700 channel:green". A crop is searched.</summary>
    public string? Adjust { get; init; }

    /// <summary>The fingertip points so many degrees left of up.</summary>
    public double? Orientation { get; init; }

    /// <summary>An examiner's minutiae on the image.</summary>
    public Upload? Markup { get; init; }

    /// <summary>Extract it sooner, and less well.</summary>
    public bool Fast { get; init; }

    /// <summary>Any other fields of the route.</summary>
    public Fields? Others { get; init; }

    internal Fields ToFields() => new()
    {
        { "file", File }, { "latent", Latent }, { "ppi", Ppi }, { "print", Print },
        { "adjust", Adjust }, { "orientation", Orientation }, { "markup_file", Markup },
        { "fast", Fast }, Others,
    };
}

/// <summary>Which prints are searched, and how many are listed.</summary>
public sealed record SearchOptions
{
    public int? Top { get; init; }

    /// <summary>Only these ANSI/NIST-ITL finger positions, and those that are unknown.</summary>
    public IReadOnlyList<int>? Positions { get; init; }

    public string? Collection { get; init; }

    /// <summary>The accepted chance of a false hit.</summary>
    public double? Fpir { get; init; }

    /// <summary>Score every print, not just a short list.</summary>
    public bool Exhaustive { get; init; }

    internal Fields ToFields() => new()
    {
        { "top", Top }, { "positions", Positions is null ? null : string.Join(',', Positions) },
        { "collection", Collection }, { "fpir", Fpir }, { "exhaustive", Exhaustive },
    };
}

/// <summary>What to do if an id has other records.</summary>
public enum IfTaken { Refuse, Replace, Add }

/// <summary>Whose a file is.</summary>
public sealed record EnrollOptions(string Id)
{
    /// <summary>The ANSI/NIST-ITL finger position, instead of what the file says.</summary>
    public int? Position { get; init; }

    public string? Collection { get; init; }

    public string? FullName { get; init; }

    public DateOnly? Born { get; init; }

    public Dictionary<string, string> Metadata { get; init; } = [];

    public IfTaken IfTaken { get; init; }

    /// <summary>Any other fields of the route.</summary>
    public Fields? Others { get; init; }

    internal Fields ToFields()
    {
        var fields = new Fields
        {
            { "id", Id }, { "position", Position }, { "collection", Collection },
            { "full_name", FullName }, { "born", Born },
            { "if_taken", IfTaken.ToString().ToLowerInvariant() }, Others,
        };
        foreach (var (key, value) in Metadata)
            fields.Add("meta", $"{key}={value}");
        return fields;
    }
}
