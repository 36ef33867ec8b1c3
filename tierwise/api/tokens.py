"""The page on which people make and revoke their tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus.access import user_of
from corpus.models import Token
from corpus.views.pages import posted


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), TokenForm(posted(request)), None
    # No redirect follows, since it would have to keep the secret in a cookie or the session.
    if form.is_valid():
        form, secret = TokenForm(), Token.issue(user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": user.tokens.all(), "root": request.build_absolute_uri("/")}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, token: int) -> HttpResponse:
    row = get_object_or_404(user_of(request).tokens, pk=token)
    row.delete()
    messages.success(request, f"Revoked “{row}”.")
    return redirect("tokens")
