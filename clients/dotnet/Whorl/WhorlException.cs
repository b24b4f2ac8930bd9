namespace Whorl;

/// <summary>The server refused a request.</summary>
public sealed class WhorlException(int status, string code, string message, TimeSpan? retryAfter)
    : Exception(message)
{
    /// <summary>The HTTP status. It is 200 for a file that an enrolment skipped.</summary>
    public int Status { get; } = status;

    /// <summary>A stable name, such as "poor_print"; "http" if the answer was not Whorl's.</summary>
    public string Code { get; } = code;

    /// <summary>How long to wait, if the server is busy.</summary>
    public TimeSpan? RetryAfter { get; } = retryAfter;
}
