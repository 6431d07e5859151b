from django.urls import path

from tussle.site.practice import views

urlpatterns = [
    path("c/<slug:slug>/practice/", views.start, name="practice-start"),
    path("practice/<int:number>/", views.practice, name="practice"),
    path("practice/<int:number>/again/", views.again, name="practice-again"),
]
