// Enrols a print and searches for a mark. The server's token is in WHORL_TOKEN.
using Whorl;

if (args is not [var url, var id, var print, var mark])
{
    Console.Error.WriteLine("Usage: Example URL ID PRINT MARK");
    return 2;
}
var whorl = new WhorlClient(new Uri(url), Environment.GetEnvironmentVariable("WHORL_TOKEN"));
try
{
    var stored = await whorl.EnrollAsync(Upload.Read(print), new EnrollOptions(id));
    Console.WriteLine($"{stored.Id}: {stored.Outcome}");

    var probe = new Probe(Upload.Read(mark)) { Latent = true };
    var found = await whorl.SearchAsync(probe, new SearchOptions { Top = 3 });
    foreach (var each in found.Candidates)
        Console.WriteLine($"{each.Rank} {each.Id} {each.Decision}");
    return 0;
}
catch (WhorlException refusal)
{
    Console.Error.WriteLine($"{refusal.Code}: {refusal.Message}");
    return 1;
}
