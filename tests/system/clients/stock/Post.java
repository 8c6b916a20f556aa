// Posts a body with the default client: whole, in chunks, and after `Expect: 100-continue`. Prints each answer.

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;

class Post {
  public static void main(String[] arguments) throws Exception {
    var client = HttpClient.newHttpClient();
    var body = BodyPublishers.ofString(arguments[1]);
    var request = HttpRequest.newBuilder(URI.create(arguments[0])).POST(body);
    var chunked = request.copy().POST(BodyPublishers.fromPublisher(body));
    for (var each : new HttpRequest.Builder[] {request, chunked, request.copy().expectContinue(true)}) {
      System.out.println(client.send(each.build(), BodyHandlers.ofString()).body());
    }
  }
}
