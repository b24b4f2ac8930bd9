using System.Net;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace Whorl;

/// <summary>
/// A client of <c>whorl serve</c>, which any number of threads may share. A refusal is a
/// <see cref="WhorlException"/>. A call waits as long as the work takes, unless it is cancelled.
/// </summary>
/// <param name="server">An address such as https://whorl.example:8470/.</param>
/// <param name="token">A token, or a session's secret.</param>
/// <param name="http">One of your own, such as one that trusts a private certificate.</param>
public sealed class WhorlClient(Uri server, string? token, HttpClient? http = null)
{
    private sealed record Fault(string Code, string Message);
    private sealed record Failure(Fault? Error);
    private sealed record Outcomes<T>(T[] Results);
    private sealed record PeoplePage(Person[] People, string? Next);
    private sealed record HitPage(LatentHit[] Hits, long? Next);
    private sealed record Session(string Secret);

    private static readonly JsonSerializerOptions Naming =
        new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };

    private static readonly HttpClient Shared = new(new SocketsHttpHandler
    {
        AllowAutoRedirect = false,
        ConnectTimeout = TimeSpan.FromSeconds(30),
        PooledConnectionIdleTimeout = TimeSpan.FromSeconds(20), // before the server closes it
    })
    { Timeout = Timeout.InfiniteTimeSpan };

    /// <summary>A client that acts as this user. This one needs no token.</summary>
    public async Task<WhorlClient> SignInAsync(
        string name, string password, CancellationToken cancel = default)
    {
        var fields = new Fields { { "name", name }, { "password", password } };
        var session = await PostAsync<Session>("sign-in", fields, cancel).ConfigureAwait(false);
        return new WhorlClient(server, session.Secret, http);
    }

    /// <summary>Stores a file as a person's record, or throws why not. It can be repeated.</summary>
    public async Task<Enrolment> EnrollAsync(
        Upload file, EnrollOptions options, CancellationToken cancel = default)
    {
        var fields = new Fields { options.ToFields(), { "file", file } };
        var answer = await PostAsync("enroll", fields, cancel).ConfigureAwait(false);
        if (Read<Outcomes<Failure>>(answer).Results[0].Error is { } fault)
            throw new WhorlException(200, fault.Code, fault.Message, null);
        return Read<Outcomes<Enrolment>>(answer).Results[0];
    }

    public Task<Search> SearchAsync(
        Probe probe, SearchOptions? options = null, CancellationToken cancel = default) =>
        PostAsync<Search>("search", new() { probe.ToFields(), options?.ToFields() }, cancel);

    /// <summary>Searches, and gives the report on that as one HTML page.</summary>
    public async Task<string> ReportAsync(
        Probe probe, SearchOptions? options = null, CancellationToken cancel = default)
    {
        var fields = new Fields { probe.ToFields(), options?.ToFields() };
        var page = await PostAsync("report", fields, cancel).ConfigureAwait(false);
        return Encoding.UTF8.GetString(page);
    }

    public Task<Match> VerifyAsync(Probe probe, Upload known, CancellationToken cancel = default) =>
        PostAsync<Match>("verify", new() { probe.ToFields(), { "against", known } }, cancel);

    /// <summary>Against an enrolled print, by its number.</summary>
    public Task<Match> VerifyAsync(Probe probe, long print, CancellationToken cancel = default) =>
        PostAsync<Match>("verify", new() { probe.ToFields(), { "against_print", print } }, cancel);

    /// <summary>The template, in a format such as "iso", "ansi" or "an2".</summary>
    public Task<byte[]> ExtractAsync(Probe probe, string format, CancellationToken cancel = default) =>
        PostAsync("extract", new() { probe.ToFields(), { "to", format } }, cancel);

    /// <summary>Everyone, or those with these words in their id, name or date of birth.</summary>
    public async IAsyncEnumerable<Person> PeopleAsync(
        string? words = null, [EnumeratorCancellation] CancellationToken cancel = default)
    {
        string? after = null;
        do
        {
            var fields = new Fields { { "q", words }, { "after", after } };
            (var people, after) =
                await GetAsync<PeoplePage>("people", fields, cancel).ConfigureAwait(false);
            foreach (var person in people)
                yield return person;
        } while (after is not null);
    }

    /// <summary>Erases a person. The reason is logged for good, so it must not name them.</summary>
    public Task<Removal> RemoveAsync(
        string id, string? reason = null, CancellationToken cancel = default) =>
        PostAsync<Removal>("remove", new() { { "id", id }, { "reason", reason } }, cancel);

    /// <summary>Keeps a mark, named after its file, to be searched against every print.</summary>
    public Task<KeptLatent> AddLatentAsync(
        Probe mark, string caseId, string exhibit, CancellationToken cancel = default) =>
        PostAsync<KeptLatent>(
            "latents", new() { mark.ToFields(), { "case", caseId }, { "exhibit", exhibit } }, cancel);

    /// <summary>The hits that wait for an examiner, in all cases or one, oldest first.</summary>
    public async IAsyncEnumerable<LatentHit> HitsAsync(
        string? caseId = null, [EnumeratorCancellation] CancellationToken cancel = default)
    {
        long? after = null;
        do
        {
            var fields = new Fields { { "case", caseId }, { "after", after } };
            (var hits, after) = await GetAsync<HitPage>("hits", fields, cancel).ConfigureAwait(false);
            foreach (var hit in hits)
                yield return hit;
        } while (after is not null);
    }

    /// <summary>Any route, such as "cases/7", as a JsonElement or a record of your own.</summary>
    public async Task<T> GetAsync<T>(
        string route, Fields? fields = null, CancellationToken cancel = default) =>
        Read<T>(await GetAsync(route, fields, cancel).ConfigureAwait(false));

    public async Task<T> PostAsync<T>(
        string route, Fields? fields = null, CancellationToken cancel = default) =>
        Read<T>(await PostAsync(route, fields, cancel).ConfigureAwait(false));

    /// <summary>The same for an answer that is a file.</summary>
    public Task<byte[]> GetAsync(
        string route, Fields? fields = null, CancellationToken cancel = default) =>
        SendAsync(HttpMethod.Get, route + fields?.ToQuery(), null, cancel);

    public Task<byte[]> PostAsync(
        string route, Fields? fields = null, CancellationToken cancel = default) =>
        SendAsync(HttpMethod.Post, route, fields?.ToForm(), cancel);

    private async Task<byte[]> SendAsync(
        HttpMethod method, string route, HttpContent? body, CancellationToken cancel)
    {
        var address = $"{server.AbsoluteUri.TrimEnd('/')}/api/v1/{route}";
        using var request = new HttpRequestMessage(method, address) { Content = body };
        if (token is not null)
            request.Headers.Authorization = new("Bearer", token);
        using var response = await (http ?? Shared).SendAsync(request, cancel).ConfigureAwait(false);
        var answer = await response.Content.ReadAsByteArrayAsync(cancel).ConfigureAwait(false);
        if (response.StatusCode == HttpStatusCode.OK)
            return answer;
        var status = (int)response.StatusCode;
        var (code, message) = FaultIn(answer) ?? new Fault("http", $"HTTP status {status}");
        throw new WhorlException(status, code, message, response.Headers.RetryAfter?.Delta);
    }

    // A proxy's refusal has a body of its own.
    private static Fault? FaultIn(byte[] answer)
    {
        try
        {
            return Read<Failure>(answer).Error;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    private static T Read<T>(byte[] answer) =>
        JsonSerializer.Deserialize<T>(answer, Naming) ?? throw new JsonException("the answer is null");
}
