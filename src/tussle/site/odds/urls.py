from django.urls import path

from tussle.site.odds import views

urlpatterns = [
    path("c/<slug:slug>/odds/", views.calculator, name="calculator"),
    path("c/<slug:slug>/odds/sheets/", views.calculator_of_sheets, name="calculator-sheets"),
    path("c/<slug:slug>/odds/<int:number>/", views.matchup, name="matchup"),
    path("fights/<int:number>/odds/", views.on_challenge, name="fight-odds"),
    path("seats/<int:number>/advice/", views.advice, name="seat-advice"),
]
