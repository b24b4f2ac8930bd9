// Makes every call of the client, and prints what test_clients.py expects.
using System.Globalization;
using System.Text;
using Whorl;

var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
commas.NumberFormat.NumberDecimalSeparator = ",";
CultureInfo.DefaultThreadCurrentCulture = commas;
Console.OutputEncoding = new UTF8Encoding(false);

var whorl = new WhorlClient(new Uri(args[0]), Environment.GetEnvironmentVariable("WHORL_TOKEN"));
var known = Upload.Read(args[2]);
var probe = new Probe(known with { Name = "tür \"1\".xyt" }) { Orientation = 0.5, Fast = true };
const string id = "Zoë \"Z\" \\ & + 😀";

var stored = await whorl.EnrollAsync(known, new EnrollOptions(id)
{
    Position = 2,
    Born = new DateOnly(1975, 6, 20),
    FullName = "Zoë Li",
    Metadata = { ["a"] = "b=c", ["d"] = "e" },
    IfTaken = IfTaken.Add,
});
Say(stored.Id, stored.Outcome, stored.Prints);
var listed = whorl.PeopleAsync("zoë & li").ToBlockingEnumerable().First();
Say(listed.Metadata["a"], listed.Metadata["born"], whorl.PeopleAsync().ToBlockingEnumerable().Count());

var options = new SearchOptions { Top = 2, Positions = [2, 3], Fpir = 1e-5, Exhaustive = true };
var best = (await whorl.SearchAsync(probe, options)).Candidates[0];
Say(best.Id, best.IsHit ? "hit" : "no-hit", Math.Round(100 * best.Score), best.PairedMinutiae.Count);
var (byFile, byNumber) = (whorl.VerifyAsync(probe, known), whorl.VerifyAsync(probe, best.Print));
Say((await byFile).Decision, (await byNumber).Decision);
Say(Encoding.UTF8.GetString(await whorl.ExtractAsync(probe, "iso"), 0, 3));
Say((await whorl.ReportAsync(probe, options)).Contains("Zoë") ? "named" : "unnamed");

Say((await whorl.AddLatentAsync(probe, "2031/114 ü", "door")).Revision);
var hit = whorl.HitsAsync("2031/114 ü").ToBlockingEnumerable().First();
Say(hit.Case, hit.Id, hit.Name[..3], hit.Print - best.Print);

var reader = await new WhorlClient(new Uri(args[0]), null).SignInAsync("Ola", args[3]);
Say((await reader.GetAsync<Gallery>("gallery")).OutdatedPrints);
await Refused(reader.RemoveAsync(id));
await Refused(whorl.EnrollAsync(new Upload("letter.png", "Dear examiner"u8.ToArray()), new("x")));
await Refused(whorl.SearchAsync(probe, options with { Top = 0 }));
await Refused(new WhorlClient(new Uri(args[1]), "token").GetAsync("people"));
Say((await whorl.RemoveAsync(id, "court order")).Prints);

static void Say(params object?[] words) => Console.WriteLine(string.Join('|', words) + "|");

static async Task Refused(Task call)
{
    try
    {
        await call;
        Say("accepted");
    }
    catch (WhorlException e)
    {
        Say(e.Status, e.Code, e.RetryAfter?.TotalSeconds ?? 0);
    }
}

record Gallery(long People, long OutdatedPrints);
