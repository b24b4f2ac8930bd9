// The server's answers. openapi.json describes each property, under its name in snake case.
namespace Whorl;

/// <summary>In its own image's pixels. The angle is in degrees, counter-clockwise.</summary>
public sealed record Minutia(double X, double Y, double Angle, string Type);

public sealed record Pair(Minutia Probe, Minutia Print);

/// <summary>A lead for an examiner, not an identification.</summary>
public sealed record Candidate(
    int Rank, string Id, int Position, long Print, double Score, double Fmr, double Fpir,
    string Decision, double Rotation, bool Mirrored, IReadOnlyList<Pair> PairedMinutiae)
{
    public bool IsHit => Decision == "hit";
}

public sealed record SearchedProbe(string Sha256, int Quality, IReadOnlyList<string> Notes);

/// <summary>The candidates are best first.</summary>
public sealed record Search(long Searched, SearchedProbe Probe, IReadOnlyList<Candidate> Candidates);

public sealed record Match(
    string Decision, double Score, double Fmr, double Rotation, bool Mirrored,
    IReadOnlyList<Pair> PairedMinutiae)
{
    public IReadOnlyList<string> Notes { get; init; } = [];

    public bool IsMatch => Decision == "match";
}

/// <summary>The outcome is "enrolled", "replaced" or "already_there", without a quality.</summary>
public sealed record Enrolment(
    string Id, string Outcome, int Prints, int? Quality, IReadOnlyList<string> Notes);

public sealed record StoredPrint(long Print, long Record, int Position, DateTimeOffset Enrolled);

public sealed record Person(
    string Id, string Collection, IReadOnlyDictionary<string, string> Metadata,
    IReadOnlyList<StoredPrint> Prints);

public sealed record Removal(long Records, long Prints);

public sealed record KeptLatent(long Latent, int Revision, bool Changed);

/// <summary>An unsolved latent and a person's best print, which is null once erased.</summary>
public sealed record LatentHit(
    long Hit, long Latent, string Case, string Exhibit, string Name, string Id, int Position,
    long? Print, double Score, double Fpir, DateTimeOffset Found);
